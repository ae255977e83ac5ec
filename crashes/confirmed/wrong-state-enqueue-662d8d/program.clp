clfuzz 1
b1 = buffer size=256
on_destroy b1
c1 = command_buffer
i1 = image size=1 row_pitch=256 buffer=b1
fill_image i1 colour=0,0,0,0 queue=c1
finalize c1
enqueue c1
