/** Line icons on a square of 24. After a bar comes the part that is tinted. */

const o = (x: number, y: number, r: number) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const cog = (x: number, y: number, r: number, teeth: number) =>
  "M" + Array.from({ length: 4 * teeth }, (_, k) => {
    const far = r + (k % 4 < 2 ? 1.1 : -1.1), angle = Math.PI * (k - 0.5) / 2 / teeth;
    return `${(x + far * Math.cos(angle)).toFixed(1)} ${(y + far * Math.sin(angle)).toFixed(1)}`;
  }).join("L") + "z";

const ICONS: Record<string, string> = {
  select: "|M6 3l13 9-6 1.3-3 6z",
  pan: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  knife: "M16 8l5-5M3 21l2-2|M14.5 6.5l3 3C14 15 9 18.5 3.5 19.5z",
  box: "|M4 6h16v12H4z",
  circle: `M12 12h8|${o(12, 12, 8)}`,
  pulley: `M6 9v12M18 9v8${o(12, 9, 0.8)}|${o(12, 9, 6)}`,
  ground: "M2 11h20M7 11l-4 6M12 11l-4 6M17 11l-4 6M22 11l-4 6",
  bar: `${o(6.5, 17.5, 0.5)}${o(17.5, 6.5, 0.5)}|M4.3 15.3l11-11a3.1 3.1 0 0 1 4.4 4.4l-11 11a3.1 3.1 0 0 1-4.4-4.4z`,
  polygon: "|M3 19L8 5l9 2 4 12z",
  freehand: "|M5 15c-3-5 1-11 6-10 2 .5 2 3 4 3s6-1 6 4-5 8-9 6c-3-1-5 1-7-3z",
  curve: "M3 5c1 12 6 16 10 11s5-6 8-3",
  ellipse: "|M2.5 12a9.5 6 0 1 0 19 0a9.5 6 0 1 0-19 0",
  cam: `${o(12, 14.5, 1.2)}M6 2.5h12|M12 3c3 0 6.5 6.5 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 9.5 9 3 12 3z`,
  ring: `|${o(12, 12, 8.5)}${o(12, 12, 5)}`,
  particle: `M12 3v2M12 19v2M3 12h2M19 12h2|${o(12, 12, 3.5)}`,
  pin: `${o(12, 8, 3)}M4 20h16|M10.5 10.7L7 20h10l-3.5-9.3z`,
  motor: `${o(12, 12, 2)}M20 12a8 8 0 1 1-3-6.2M17.5 2.5v3.7h-3.7|${o(12, 12, 4.5)}`,
  weld: "M3 8h12v8H3zM9 4h12v8H9z|M12 7l3 3-3 3-3-3z",
  slider: "M2 10.5h5M2 13.5h5M17 10.5h5M17 13.5h5|M7 7.5h10v9H7z",
  slot: `M6 8.5h12a3.5 3.5 0 0 1 0 7H6a3.5 3.5 0 0 1 0-7z|${o(10, 12, 2)}`,
  wire: `M3 4c1 7 3 11.5 6 13.5M14.5 18c3-1 5-4 6.5-8|${o(11.8, 18.3, 2.8)}`,
  rod: `M7.5 16.5l9-9|${o(5.5, 18.5, 2.5)}${o(18.5, 5.5, 2.5)}`,
  spring: "M2 12h2.5l2-5 3 10 3-10 3 10 2.5-7.5 1 2.5h3",
  cable: `M5 15V8a4.5 4.5 0 0 1 8-2.8L21 15${o(9.5, 8, 1.5)}|M2.5 15h5v6h-5z`,
  rope: `M4 7.5C6 23 18 23 20 7.5|${o(4, 5.5, 2)}${o(20, 5.5, 2)}`,
  gears: `${o(9, 14, 1.3)}${cog(18, 6.5, 3.4, 6)}|${cog(9, 14, 6.2, 9)}`,
  rack: `M2 21v-2.5h2.5v-2h3v2h3v-2h3v2h3v-2h3v2H22V21z${o(12, 8.5, 1)}|${cog(12, 8.5, 5, 8)}`,
  belt: `M9 6.1l10.5 3M9 17.9l10.5-3${o(19, 12, 3)}|${o(8, 12, 6)}`,
  force: "M11 13l9-9M14 4h6v6|M3 13h8v8H3z",
  torque: `M4 12a8 8 0 1 0 3-6.2M6.5 2.5v3.7h3.7|${o(12, 12, 2)}`,
  drag: `M2 7h7M3 12h5M2 17h7|${o(16, 12, 5)}`,
  pool: "M3 5v5M21 5v5|M3 10q2.25-2.5 4.5 0t4.5 0t4.5 0t4.5 0v10H3z",
  point: `M12 3v5M12 16v5M3 12h5M16 12h5|${o(12, 12, 4)}`,
  throw: `M8.5 14.5Q13 5 21 6M18 3l3 3-3.5 2.5|${o(6.5, 17.5, 3.5)}`,
  trail: `M2.5 20l.6-2M4.2 14.5l1-2M7.5 9.3l1.6-1.3M12 6.5l1.5-.3|${o(18.5, 7, 3)}`,
  ruler: "M7 12l2.5 2.5M10 9l1.5 1.5M13 6l2.5 2.5|M2.5 16.5l14-14 5 5-14 14z",
  protractor: "M12 18l5-6M12 8v2.5M5 11l1.7 1.7|M2 18a10 10 0 0 1 20 0z",
  note: "M8 9h8M8 13h5|M4 4h16v11l-5 5H4z",
  unite: "|M3 4h11v5h7v11H10v-5H3z",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  other: "|M12 3l9 9-9 9-9-9z",
  play: "|M8 5l12 7-12 7z",
  pause: "|M7 5h3v14H7zM14 5h3v14h-3z",
  step: "M18 6v12|M6 6.5l9 5.5-9 5.5z",
  reset: "M4.5 13a7.5 7.5 0 1 0 2.3-6.4L4 9.5M4 4.5v5h5",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5.5 5.5 0 0 0 0 11h3",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  down: "M7 10l5 5 5-5",
  enlarge: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  follow: `${o(12, 12, 6)}${o(12, 12, 1)}M12 3v3M12 18v3M3 12h3M18 12h3`,
  magnet: "M5 8h4.5M14.5 8H19M5 4h4.5v9a2.5 2.5 0 0 0 5 0V4H19v9a7 7 0 0 1-14 0z",
  chain: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  charge: `${o(12, 12, 7)}M8.5 12h7M12 8.5v7`,
  section: "M3 9h18v6H3zM14 4h-2v16h2",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  copy: "M8 8h12v12H8zM16 5V4H4v12h1",
  graph: "M4 4v16h16M7 15c3-10 5-8 6-4s3 4 7-4",
  sliders: `M3 8h9M17 8h4M3 16h4M12 16h9${o(14.5, 8, 2.5)}${o(9.5, 16, 2.5)}`,
  check: "M8.5 12l2.5 2.5 4.5-5M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
  gallery: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  sun: `${
    o(12, 12, 4)
  }M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4`,
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  help: `${o(12, 12, 9)}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.7v.1`,
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  export: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 16v4h16v-4",
  panel: "M3 5h18v14H3zM15 5v14",
};

export function Icon({ name }: { name: string }) {
  const [line, tinted] = (ICONS[name] ?? ICONS.other).split("|");
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {tinted && <path class="tinted" d={tinted} />}
      <path d={line} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 20 28" aria-hidden="true">
      <path d={`${o(10, 7, 6)}M4 7v13M16 7v8`} />
      <path class="weights" d="M1 20h6v7H1zM14 15h4v5h-4z" />
    </svg>
  );
}
