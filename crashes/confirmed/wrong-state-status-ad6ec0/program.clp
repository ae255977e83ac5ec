clfuzz 1
c1 = command_buffer
finalize c1
u1 = user_event
enqueue c1 wait=u1 event=e1
status e1
