clfuzz 1
repeat 2000
  b1 = buffer size=1 data=109
  d1 = partition equally=yes
  x1 = context partition=d1 devices=0,1
  q1 = queue device=1
  b2 = buffer size=1 data=122
  v1 = svm size=2047
  m1 = map b2 size=1
  unmap m1 queue=q1
  svm_write v1 size=1928 data=74 queue=q1 blocking=no
end
