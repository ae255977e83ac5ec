clfuzz 1
d1 = partition equally=yes
x1 = context partition=d1 devices=0,1
b1 = buffer size=1
on_destroy b1
m1 = map b1 size=1
q1 = queue device=1
unmap m1 queue=q1
m2 = map b1 size=1
unmap m2
m3 = map b1 size=1
