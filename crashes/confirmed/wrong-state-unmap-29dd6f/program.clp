clfuzz 1
repeat 100
  b1 = buffer size=8192 flags=READ_ONLY|USE_HOST_PTR data=1 skew=1
  on_destroy b1
  m1 = map b1 size=1
  q1 = queue
  unmap m1 queue=q1
  m2 = map b1 size=1
  unmap m2
  m3 = map b1 size=1
end
