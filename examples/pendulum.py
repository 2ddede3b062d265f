"""A pendulum released level. At the bottom its rod pulls with three times its weight."""

import atwood

scene = atwood.Scene()
scene.add("bob", atwood.Body(mass="2 kg", position=("1 m", 0)))
scene.add("arm", atwood.Rod(a="bob", at_b=(0, 0)))
run = atwood.simulate(scene, until="2 s", every="1 ms", measure="arm.tension")
print(f"Greatest tension: {run['arm.tension'].max():.2f} N")
