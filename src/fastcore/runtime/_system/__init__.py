"""What the operating system allows this process: cores, threads and memory."""
