from benchmarks.breadth.running import main

main()
