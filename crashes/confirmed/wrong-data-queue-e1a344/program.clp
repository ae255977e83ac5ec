clfuzz 1
d1 = partition equally=yes
x1 = context partition=d1 devices=0,1
b1 = buffer size=2
m1 = map b1 size=1
q1 = queue device=1
m2 = map b1 offset=1 size=1 queue=q1
b2 = buffer size=1 data=1
read b2 queue=q1 blocking=no
