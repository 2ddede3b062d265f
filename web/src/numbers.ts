const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** JavaScript's spelling of a number, with a true minus sign and power of ten. */
export function typeset(text: string): string {
  const raised = (power: string) => power.replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[+digit]);
  return text
    .replace(/e\+?(-?\d+)/, (_, power) => `×10${raised(power)}`)
    .replace(/^(-?)1×/, "$1")
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
}

/** To that many significant digits, or by default to two decimals and at least three digits. */
export function format(value: number, digits?: number | null): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e6)) return typeset(value.toExponential((digits ?? 3) - 1));
  if (size === 0) return digits ? "0" : "0.00";
  return typeset(digits || size < 1 ? value.toPrecision(digits ?? 3) : value.toFixed(2));
}

/** The smallest of 1, 2, 5, 10, 20 and so on that is at least this. */
export function roundStep(least: number): number {
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([1, 2, 5].find((each) => each * decade >= least * (1 - 1e-6)) ?? 10);
}

/** Without the dust that sums of decimals collect. */
export function tidy(value: number): number {
  return +value.toPrecision(12);
}
