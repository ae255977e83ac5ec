clfuzz 1
k1 = kernel sample_2d_ui
b1 = buffer size=17 data=133
i1 = image size=1 data=241
t1 = sampler
set_args k1 b1,i1,t1
c1 = command_buffer
launch k1 queue=c1
