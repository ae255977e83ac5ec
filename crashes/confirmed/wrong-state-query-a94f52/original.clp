clfuzz 1
c1 = command_buffer
query c1 COMMAND_BUFFER_QUEUES_KHR
