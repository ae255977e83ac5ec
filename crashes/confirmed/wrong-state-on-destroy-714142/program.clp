clfuzz 1
repeat 5000
  b1 = buffer size=2
  m1 = map b1 offset=1 size=1
  m2 = map b1 size=1
  unmap m2
  m3 = map b1 size=1
  on_destroy b1
end
