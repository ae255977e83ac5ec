clfuzz 1
repeat 20000
  setting "POCL_DEBUG=all"
  v1 = svm size=4
  k1 = kernel add
  set_args k1 v1,0
  launch k1
  release k1
end
