"""A control loop balances a pole on a cart, and brings the cart back to where it started."""

import atwood

scene = atwood.Scene(title="Cart and pole", parameters={"push": "0 N"})
scene.add("cart", atwood.Body(shape=atwood.Box(width="30 cm", height="10 cm"), mass="1 kg"))
scene.add("pole", atwood.Body(shape=atwood.Box(width="2 cm", height="1 m"), position=(0, "50 cm"), mass="200 g"))
scene.add("rail", atwood.Slider(a="cart", axis=(1, 0)))
scene.add("hinge", atwood.Pin(a="pole", b="cart", at=(0, 0)))
scene.add("motor", atwood.Force(a="cart", force=("push", 0)))
scene.add("shove", atwood.Force(a="pole", force=("t < 0.1 s ? 0.3 N : 0", 0), at=(0, "1 m")))

GAINS = {"pole.angle": -60.0, "pole.spin": -15.0, "cart.x": 6.0, "cart.vx": 9.0}

sim = atwood.Simulation(scene)
for tick in range(8 * 60 + 1):
    if tick % 30 == 0:
        lean, place = sim.measure("pole.angle / 1 deg"), sim.measure("cart.x")
        print(f"{sim.time:4.1f} s   lean {lean:z7.3f} deg   cart {place:z7.3f} m")
    sim.set("push", sum(gain * sim.measure(name) for name, gain in GAINS.items()))
    sim.step(4)  # the controller runs 60 times a second
