clfuzz 1
repeat 100
  k1 = kernel put_reserved_16 options="-cl-std=CL3.0"
  f1 = pipe packet=16 capacity=1
  b1 = buffer size=16
  set_args k1 f1,b1,1
  launch k1
  k2 = kernel get_16 options="-cl-std=CL3.0"
  set_args k2 f1,b1,1
  launch k2
  launch k1
end
