clfuzz 1
k1 = kernel put_1 options="-cl-std=CL3.0"
f1 = pipe packet=1 capacity=1
b1 = buffer size=1 data=1
set_args k1 f1,b1,1
k2 = kernel get_1 options="-cl-std=CL3.0"
set_args k2 f1,b1,1
launch k2
launch k1
write b1 data=2
launch k2
read b1
