clfuzz 1
f1 = pipe packet=16 capacity=1
k1 = kernel put_reserved_16 options="-cl-std=CL3.0"
k2 = kernel get_16 options="-cl-std=CL3.0"
b1 = buffer size=80 data=43
set_args k1 f1,b1,1
launch k1
set_args k2 f1,b1,1
launch k2
launch k1
