clfuzz 1
b1 = buffer size=8
i1 = image size=2 type=IMAGE1D_BUFFER buffer=b1
c1 = command_buffer
copy_image i1 i1 target_origin=1 region=1 queue=c1
