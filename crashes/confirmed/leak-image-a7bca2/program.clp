clfuzz 1
repeat 200 leaks=yes
  x1 = context
  v1 = svm size=1
  svm_queued_free v1
  i1 = image size=1
end
