clfuzz 1
c1 = command_buffer
finalize c1
enqueue c1 event=e1
query e1 EVENT_COMMAND_TYPE
