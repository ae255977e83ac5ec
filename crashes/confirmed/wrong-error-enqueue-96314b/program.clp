clfuzz 1
setting "POCL_DEBUG=all"
c1 = command_buffer
finalize c1
q1 = queue modern=yes
enqueue c1 queue=q1
