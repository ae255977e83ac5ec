clfuzz 1
repeat 200 leaks=yes
  x60 = context
  barrier event=e61 flush=yes
  x63 = context
  x70 = context
  v71 = svm size=4196 fine=yes alignment=32
  svm_write v71 data=208
  barrier flush=yes
  svm_queued_free v71 event=e72
  i105 = image size=31,115 order=R flags=ALLOC_HOST_PTR
  i109 = image size=16,5,2 type=IMAGE2D_ARRAY order=R flags=COPY_HOST_PTR data=25 row_pitch=16 slice_pitch=128
end
