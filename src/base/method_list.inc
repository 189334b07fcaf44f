/* The methods of partitioning. METHOD(x) stands for trd_x_method, in a folder of
 * partition/methods, and for the choice "x" of the option "method". Within a kind of layout, the
 * widest class comes first. */
METHOD(boxes)
METHOD(jagged)
METHOD(rectilinear)
METHOD(free)
