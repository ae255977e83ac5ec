clfuzz 1
d1 = partition
x1 = context partition=d1
k1 = kernel add
b1 = buffer size=4
release x1
release d1
set_args k1 b1,0
launch k1
