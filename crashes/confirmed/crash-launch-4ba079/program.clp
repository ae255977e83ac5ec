clfuzz 1
b1 = buffer size=4
i1 = image size=1 type=IMAGE1D_BUFFER buffer=b1
k1 = kernel write_1d_buffer_ui
v1 = svm size=16
set_args k1 i1,v1
launch k1
