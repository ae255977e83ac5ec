clfuzz 1
b1 = buffer size=1
write b1
k1 = kernel affine
b2 = buffer size=4
set_args k1 b2,data:1
c1 = command_buffer
launch k1 queue=c1
set_args k1 b1,_
finalize c1
enqueue c1
read b2
