clfuzz 1
p1 = program add_stored options="-cl-std=CL3.0"
k1 = kernel_of p1
b1 = buffer size=4
set_args k1 b1
launch k1
release k1
finish
rebuild p1
