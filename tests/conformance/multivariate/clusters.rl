# Hierarchical clustering, cutting its tree, and the order of a heat map.
tree <- hclust(dist(USArrests[1:8, ]), "average")
tree
tree$merge
tree$order
cutree(tree, 2:3)
cutree(tree, h = 60)
hclust(dist(USArrests[1:5, ]), "ward.D")$height
tree <- hclust(dist(USArrests[1:8, ]))
plot(tree)
print(rect.hclust(tree, h = 100))
heatmap(as.matrix(mtcars), scale = "column")$rowInd
