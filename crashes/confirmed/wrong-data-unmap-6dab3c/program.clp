clfuzz 1
repeat 100
  d1 = partition units=1,1
  x1 = context partition=d1 devices=0,1
  v1 = svm size=1
  m1 = svm_map v1 size=1
  b1 = buffer size=1 data=1
  q1 = queue device=1
  read b1 queue=q1 blocking=no
  unmap m1 queue=q1
end
