clfuzz 1
k1 = kernel sample_2d_ui
b1 = buffer size=16
i1 = image size=1
t1 = sampler
set_args k1 b1,i1,t1
c1 = command_buffer
launch k1 queue=c1
