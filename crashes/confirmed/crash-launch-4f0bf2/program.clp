clfuzz 1
p1 = program add_stored via=binary options="-cl-std=CL3.0"
rebuild p1
k1 = kernel_of p1
b1 = buffer size=4
set_args k1 b1
launch k1
