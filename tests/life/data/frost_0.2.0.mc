[M2] (fastcore format 2)
#R Frost
#|@RULE Frost
#|@TABLE
#|n_states:2
#|neighborhood:vonNeumann
#|symmetries:permute
#|0,1,0,0,0,1
$$$$$$$*$
4 0 1 0 0
