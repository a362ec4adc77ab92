description: A potentiometer is open at power-up, so its joint would take a wrong zero. No loop
  closes.
model: ../flat.xml
keyframe: stance
duration: 0.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: right, joint: y5}
vary:
  side: choice(left,right)
  joint: choice(z1,x2,y3,y4,y5,x6)
events:
  - {name: fault, at: 0, fault: open, device: "${side}_${joint}_pot"}
checks:
  - {name: names the fault, signal: rcu/fault, target: 6, metric: peak, after: fault, from: 150 ms,
     equals: 0}
  - {name: the switch opens, signal: battery/on, metric: max, from: 150 ms, equals: 0}
  - {name: no motor draws current, signal: battery/current, metric: max, below: 1 mA}
