clfuzz 1
c1 = command_buffer flags=SIMULTANEOUS_USE_KHR
query c1 COMMAND_BUFFER_PROPERTIES_ARRAY_KHR sized=yes
