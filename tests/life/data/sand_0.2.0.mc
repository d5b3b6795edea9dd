[M2] (fastcore format 2)
#R Sand
#|@RULE Sand
#|@TABLE
#|n_states:3
#|neighborhood:vonNeumann
#|symmetries:none
#|var a={0,1,2}
#|var b={0,1,2}
#|var c={0,1,2}
#|0,1,a,b,c,1
#|1,a,b,0,c,0
1 0 0 1 1
1 0 0 0 2
2 0 0 1 0
2 2 0 0 0
3 0 0 3 0
3 4 0 0 0
4 0 5 0 6
