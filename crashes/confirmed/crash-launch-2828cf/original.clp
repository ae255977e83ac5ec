clfuzz 1
setting "POCL_DEVICES=pthread pthread"
p1 = program add via=each
k1 = kernel_of p1
b1 = buffer size=4
set_args k1 b1,data:1
launch k1
