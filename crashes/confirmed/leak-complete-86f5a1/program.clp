clfuzz 1
repeat 200 leaks=yes
  v1 = svm size=1
  svm_fill v1 pattern=0x01 size=1
end
