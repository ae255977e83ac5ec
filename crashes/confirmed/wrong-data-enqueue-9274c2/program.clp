clfuzz 1
k1 = kernel copy_bytes
b1 = buffer size=1
b2 = buffer size=1 data=1
set_args k1 b1,b2
k2 = kernel_of k1
c1 = command_buffer
b3 = buffer size=1
write b3 data=2
launch k2 queue=c1
set_args k2 b3,b2
finalize c1
enqueue c1
read b1
