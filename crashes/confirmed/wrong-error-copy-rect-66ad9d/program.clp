clfuzz 1
b1 = buffer size=6
copy_rect b1 b1 region=1,1,2 source_slice_pitch=2 target_origin=0,3 target_slice_pitch=2
