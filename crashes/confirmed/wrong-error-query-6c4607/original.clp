clfuzz 1
setting "POCL_DEVICES=pthread pthread"
p1 = program add via=each
k1 = kernel_of p1
query k1 KERNEL_COMPILE_WORK_GROUP_SIZE
