/* Every option, in the order of the help and of a plan's "options". The includer defines
 *
 *     OPTION(id, name, jobs, group, kind, value, default, least, most, traits, help)
 *
 * and VARIANT, with the same columns, for a job that gives a name its own choices or help.
 * option_table.h explains the columns, and option_table.c has the short names of jobs, groups and
 * traits. Groups show in the order of their first rows. */

OPTION(FOR, "for", GRID_JOBS, CODE, TRD_CHOICE, "nemo|mom6|hycom|mitgcm|lammps|petsc|meep|pipeline",
       "", 0, 0, REREAD | CARRIED,
       "read this code's own files, and make a plan that it can run, at the cost that it pays")
OPTION(IO_LAYOUT, "io-layout", GRID_JOBS, CODE, TRD_INTS, "X,Y", "", 1, INT32_MAX, CARRIED,
       "MOM6's IO_LAYOUT, x first, of which its LAYOUT must be a multiple")
OPTION(MASK_TABLE, "mask-table", "score", CODE, TRD_TEXT, "FILE", "", 0, 0, NAMES_FILE,
       "a mask table of MOM6 to check and score")
OPTION(LEVELS, "levels", GRID_JOBS, CODE, TRD_INT, "N", "1", 1, 31, CARRIED,
       "the levels of PETSc's multigrid, the finest included")
OPTION(RESOLUTION, "resolution", GRID_JOBS, CODE, TRD_REAL, "CELLS", "", 1e-12, 1e12, CARRIED,
       "the cells of the grid per unit of length in MEEP")

OPTION(VARIABLE, "variable", GRID_JOBS, INPUT, TRD_TEXT, "NAME", "", 0, 0, READING | REREAD,
       "the NetCDF variable or .npz array to read; needed when several could be the grid")
OPTION(TIME, "time", GRID_JOBS, INPUT, TRD_INT, "STEP", "", -1e15, 1e15, READING,
       "the time step of a NetCDF variable or the frame of a LAMMPS dump, from 0; -1 is the last")
OPTION(RAW_SHAPE, "raw-shape", GRID_JOBS, INPUT, TRD_INTS, "40x90", "", 1, INT32_MAX,
       READING | REREAD,
       "the file is a big-endian array of this shape, last axis fastest, without a header")
OPTION(RAW_TYPE, "raw-type", GRID_JOBS, INPUT, TRD_CHOICE, "float32|float64|int16|int32", "", 0, 0,
       READING | REREAD,
       "the type of its numbers; by default float32 or float64, as the file's size says")
OPTION(CROP, "crop", GRID_JOBS, INPUT, TRD_INTS, "LOW,HIGH,...", "", 0, INT32_MAX,
       READING | REREAD,
       "per axis, the ghost cells to leave out at its start and its end; or one number for all")
OPTION(MASK, "mask", GRID_JOBS, INPUT, TRD_TEXT, "NAME|FILE", "", 0, 0,
       NAMES_FILE | READING | REREAD,
       "a variable of the same file, or another file, that is 0 where there is no cell")
OPTION(CELLS, "cells", GRID_JOBS, INPUT, TRD_TEXT, "TEST", "", 0, 0, CARRIED,
       "which values are cells: below:X, above:X, not:X or finite; the rest are holes")
OPTION(WEIGHT, "weight", GRID_JOBS, INPUT, TRD_REALS, "A,B", "", 0, DBL_MAX, CARRIED,
       "a cell weighs A + B x |value|, or A alone; by default, its value")
OPTION(HOLES, "holes", GRID_JOBS, INPUT, TRD_SWITCH, "", "0", 0, 1, CARRIED,
       "cells of value 0 do not exist and have no edges")
OPTION(PERIODIC, "periodic", GRID_JOBS, INPUT, TRD_INTS, "0,1", "", 0, 1,
       PER_AXIS | REREAD | CARRIED,
       "one 0 or 1 per axis, in array order: 1 wraps round; by default, as the file says")
OPTION(BINS, "bins", GRID_JOBS, INPUT, TRD_INTS, "64x64", "", 1, INT32_MAX,
       PER_AXIS | READING | REREAD,
       "the file lists particle positions: count them into a grid of this shape")
OPTION(DOMAIN, "domain", GRID_JOBS, INPUT, TRD_REALS, "LOW:HIGH,...", "", -DBL_MAX, DBL_MAX,
       PER_AXIS | READING | REREAD | CARRIED | PAIRS,
       "the range of coordinates that the grid spans along each axis")
OPTION(WEIGHT_COLUMN, "weight-column", GRID_JOBS, INPUT, TRD_TEXT, "NAME", "", 0, 0,
       READING | REREAD,
       "the column that weighs each particle, by its name or its number from 0")
OPTION(BOUNDARY, "boundary", GRID_JOBS, INPUT, TRD_TEXT, "p,p,fs", "", 0, 0, READING | REREAD,
       "for a file of LAMMPS, the words of its command \"boundary\"; by default, as a dump says")

OPTION(NODES, "nodes", PLACING_JOBS "|export", MACHINE, TRD_TEXT, "LIST", "", 0, 0,
       NAMES | OF_MACHINE,
       "the hosts, such as n[01-04],gpu7; the program's default is the Slurm job's, which \"all\" "
       "turns off")
OPTION(SLOTS, "slots", PLACING_JOBS, MACHINE, TRD_INT, "N", "", 1, 1e6, OF_MACHINE,
       "the ranks per node; 1 by default, or all the cores or GPUs where the file lists those")
OPTION(CORES_PER_RANK, "cores-per-rank", PLACING_JOBS, MACHINE, TRD_INT, "N", "", 1, 1e5, OF_MACHINE,
       "for ranks with threads: a processor is this many neighbouring cores; 1 by default")
OPTION(THREADS_PER_CORE, "threads-per-core", PLACING_JOBS, MACHINE, TRD_INT, "N", "", 1, 8,
       OF_MACHINE,
       "how many of the CPUs that numactl or nvidia-smi lists are one core, as lscpu says")
OPTION(RANKS_PER_GPU, "ranks-per-gpu", PLACING_JOBS, MACHINE, TRD_INT, "N", "", 1, 1024, OF_MACHINE,
       "how many ranks share each GPU; 1 by default")
OPTION(ALLOCATION, "allocation", PLACING_JOBS, MACHINE, TRD_INTS, "LIST", "", 0, 9e15,
       NODES | OF_MACHINE,
       "the nodes of a torus or mesh that the job has, by their numbers, such as 0-3,8-11")
OPTION(SLOT_COST, "slot-cost", PLACING_JOBS, MACHINE, TRD_REAL, "COST", "0", 0, 1e15, OF_MACHINE,
       "the cost between two slots of one node")
OPTION(LINK_COSTS, "link-costs", PLACING_JOBS, MACHINE, TRD_REALS, "LIST", "", 0, 1e15, OF_MACHINE,
       "where the file gives no costs: one per level of a tree from the top, per axis of a torus, "
       "or per class of link")
OPTION(NETWORK_COST, "network-cost", PLACING_JOBS, MACHINE, TRD_REAL, "COST", "", 0, 1e15,
       OF_MACHINE,
       "between hosts, where the file describes one host; by default 10 times its highest cost")
OPTION(BANDWIDTHS, "bandwidths", PLACING_JOBS, MACHINE, TRD_REALS, "LIST", "", 1e-12, 1e15,
       OF_MACHINE,
       "of the links, for congestion: one per level of a tree from the top, or per axis; 1 by "
       "default")
OPTION(VALUES, "values", PLACING_JOBS, MACHINE, TRD_CHOICE, "auto|cost|bandwidth", "auto", 0, 0,
       OF_MACHINE,
       "what a file's numbers are; a bandwidth b costs 1/b, and auto follows the file's labels")
OPTION(MEASURE, "measure", PLACING_JOBS, MACHINE, TRD_TEXT, "NAME", "", 0, 0, OF_MACHINE,
       "where a file has several: the column of a list of pairs, or words from a matrix's title")
OPTION(MESSAGE_SIZE, "message-size", PLACING_JOBS, MACHINE, TRD_REAL, "SIZE", "", 1e-12, 1e15,
       OF_MACHINE,
       "a send costs latency + SIZE / bandwidth, in the units of the file")
OPTION(REPEATS, "repeats", PLACING_JOBS, MACHINE, TRD_CHOICE, "mean|least|most", "mean", 0, 0,
       OF_MACHINE,
       "which value to take for a pair that is listed several times")
OPTION(MISSING, "missing", PLACING_JOBS, MACHINE, TRD_CHOICE, "refuse|estimate|zero", "refuse", 0,
       0, OF_MACHINE,
       "for a cost that is absent: estimate takes the way back, or else the highest cost; zero "
       "accepts that a written 0 is a cost")
OPTION(UNITS, "units", PLACING_JOBS, MACHINE, TRD_CHOICE, "auto|core|cpu|gpu", "auto", 0, 0,
       OF_MACHINE,
       "what the rows of a matrix are within a host: logical cores, the system's CPUs, or GPUs")

OPTION(FORMAT, "format", "decycle", GRAPH, TRD_CHOICE, "auto|edges|metis|dimacs|mtx", "auto", 0, 0,
       READING | REREAD,
       "the format of the file; auto tells it from the content")
VARIANT(FORMAT, "format", GRID_JOBS, GRAPH, TRD_CHOICE, "auto|grid|metis|edges|mtx|mpas|boxes",
        "auto", 0, 0, READING | REREAD,
        "read the file as a grid, or as a graph in this format; auto knows METIS, MPAS and "
        "AMReX's lists of boxes by their content")
OPTION(VERTEX_WEIGHTS, "vertex-weights", GRID_JOBS, GRAPH, TRD_TEXT, "NAME|FILE", "", 0, 0,
       NAMES_FILE | READING | REREAD,
       "a file or NetCDF variable with the value of each vertex or box, in place of its own")
OPTION(POSITIONS, "positions", "partition|score", GRAPH, TRD_TEXT, "FILE", "", 0, 0,
       NAMES_FILE | READING | REREAD,
       "a table with x, y and perhaps z of each vertex, for the picture")
OPTION(DUPLICATES, "duplicates", "decycle", GRAPH, TRD_CHOICE, "auto|cycle|merge", "auto", 0, 0, 0,
       "whether an edge that is listed twice is a cycle or one edge; auto says a cycle, but "
       "refuses an edge list that has every edge in both directions")

OPTION(HEADER, "header", GRID_JOBS "|" MACHINE_JOBS, TEXT, TRD_CHOICE, "auto|none|row|column|both",
       "auto", 0, 0, READING | DIALECT,
       "whether the first row or column of a CSV file holds labels")
OPTION(DECIMAL, "decimal", TEXT_JOBS, TEXT, TRD_CHOICE, "auto|point|comma", "auto", 0, 0,
       READING | DIALECT,
       "the decimal mark, for numbers such as 1,234")
OPTION(SEPARATOR, "separator", TEXT_JOBS, TEXT, TRD_CHOICE, "auto|comma|semicolon|tab|bar|space",
       "auto", 0, 0, READING | DIALECT,
       "what stands between the fields of a line")

OPTION(HALO, "halo", GRID_JOBS, COST, TRD_REALS, "H[,H...]", "", 0, DBL_MAX, PER_AXIS | CARRIED,
       "the weight of an edge, for all axes or for each: the time to exchange a cell face over "
       "the time of a unit of weight; by default the mean cell weight, or 0 for a sparse matrix")
OPTION(FOLD, "fold", GRID_JOBS "|export", COST, TRD_CHOICE, "F|T|none", "", 0, 0, CARRIED,
       "the north fold of a tripolar grid (y, x), by its pivot; where this is not given and x is "
       "periodic, land is dropped only where either fold allows it")
OPTION(STENCIL, "stencil", GRID_JOBS "|export", COST, TRD_TEXT, "star:W|box:W", "", 0, 0, CARRIED,
       "count the halo in ghost cells, W deep for all axes or for each, as in box:2 or star:1,1,0: "
       "straight across the faces for star, and with the corners for box")
OPTION(GHOST_WEIGHT, "ghost-weight", GRID_JOBS, COST, TRD_REAL, "SHARE", "0", 0, 1e12, CARRIED,
       "a ghost costs the halo, and this share of its cell's weight; 0.15 under a cutoff")
OPTION(CUTOFF, "cutoff", GRID_JOBS, COST, TRD_REAL, "DISTANCE", "", 1e-100, 1e100,
       READING | REREAD | CARRIED,
       "the file lists particles, and those within this distance of a box along each axis are its "
       "ghosts; it chooses the bins and a least width")
OPTION(LAND_WEIGHT, "land-weight", GRID_JOBS, COST, TRD_REAL, "WEIGHT", "", 0, DBL_MAX, CARRIED,
       "the weight of a hole inside a box; holes then count as cells for edges and ghosts")
OPTION(EDGE_WEIGHTS, "edge-weights", GRID_JOBS, COST, TRD_TEXT, "FILE,...", "", 0, 0,
       PER_AXIS | NAMES_FILE | READING | REREAD,
       "per axis, a file or NetCDF variable with the weight of each cell's edge to the next; an "
       "empty name leaves that axis to the halo")
OPTION(PHASES, "phases", GRID_JOBS, COST, TRD_TEXT, "FILE,...", "", 0, 0,
       NAMES_FILE | READING | REREAD,
       "files or NetCDF variables with the weights of further phases or seasons; the grid is the "
       "first, and each has its own loads")
OPTION(FEATURES, "features", GRID_JOBS "|fit", COST, TRD_TEXT, "FILE,...", "", 0, 0,
       NAMES_FILE | READING | REREAD,
       "files or NetCDF variables with further maps of the grid's shape, such as a mask for each "
       "kind of cell, which have a price each")
OPTION(FEATURE_WEIGHTS, "feature-weights", GRID_JOBS, COST, TRD_REALS, "P,...", "", 0, DBL_MAX,
       CARRIED,
       "those prices: a cell's weight grows by each map's value times its price")
OPTION(COMBINE, "combine", GRID_JOBS, COST, TRD_CHOICE, "sum|max", "sum", 0, 0, CARRIED,
       "the cost is the sum of the phases' largest loads, or the largest of them")
OPTION(NEIGHBOUR_COST, "neighbour-cost", GRID_JOBS, COST, TRD_REAL, "COST", "0", 0, DBL_MAX,
       CARRIED,
       "added to a part's load for each neighbouring part, for message latency")
OPTION(SPEEDS, "speeds", "partition|score", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12,
       NAMES_FILE | CARRIED,
       "the speed of each part's processor, or of each processor of --machine, such as 4x3.5,60x1")
OPTION(MOVE_COST, "move-cost", "partition", COST, TRD_REAL, "COST", "0.1", 0, DBL_MAX, CARRIED,
       "when rebalancing, the time to move a unit of weight, over the steps that the plan will "
       "last")

OPTION(METHOD, "method", CUTTING_JOBS, CLASS, TRD_CHOICE, &method_names[1], "", 0, 0,
       CARRIED,
       "the shape of the parts; boxes by default, rectilinear for a process grid or a sparse "
       "matrix")
OPTION(GRID, "grid", "partition", CLASS, TRD_INTS, "8x4", "", 1, INT32_MAX, PER_AXIS,
       "the process grid: slabs along each axis")
OPTION(WRAP, "wrap", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1, CARRIED,
       "a box or the last slab may run round the end of a periodic axis")
OPTION(CONNECTED, "connected", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1, CARRIED,
       "keep each free part in one piece, wherever the cells allow it")
OPTION(SYMMETRIC, "symmetric", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1, CARRIED,
       "the same rectilinear cuts on the rows and columns of a square matrix")
OPTION(DROP_LAND, "drop-land", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1, CARRIED,
       "rectilinear tiles without a cell get no rank; the others must fit the number of parts")
OPTION(TILES, "tiles", CUTTING_JOBS, CLASS, TRD_CHOICE, "unequal|nemo|fms", "unequal", 0, 0,
       CARRIED,
       "rectilinear tiles of any size, or equal ones by the rule of NEMO or of FMS (MOM)")
OPTION(LAND_HALO, "land-halo", CUTTING_JOBS, CLASS, TRD_INT, "CELLS", "", 0, 1e6, CARRIED,
       "drop a tile only if this many cells around it are land too; 4 for fms tiles, 1 for nemo, "
       "else 0")
OPTION(BASELINE, "baseline", "partition", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "do not search: give the baseline as the plan, to fit a run of the code's own layout")
OPTION(CUTS, "cuts", "score", CLASS, TRD_TEXT, "0,40/0,30,60", "", 0, 0, 0,
       "the rectilinear cuts to score: per axis, the first position of each slab")

OPTION(MIN_WIDTH, "min-width", CUTTING_JOBS, LIMITS, TRD_INTS, "N[,N...]", "", 1, INT32_MAX,
       PER_AXIS | CARRIED,
       "the least width of a box, for all axes or for each")
OPTION(MAX_SIZE, "max-size", CUTTING_JOBS, LIMITS, TRD_INTS, "N[,N...]", "", 1, INT32_MAX,
       PER_AXIS | CARRIED,
       "the greatest width of a box, holes included, for all axes or for each")
OPTION(STRIPS, "strips", CUTTING_JOBS, LIMITS, TRD_INT, "AXIS", "", 0, 5, CARRIED,
       "the axis, numbered from 0, that jagged strips divide")
OPTION(BLOCK, "block", CUTTING_JOBS, LIMITS, TRD_INTS, "N[,N...]", "", 1, INT32_MAX,
       PER_AXIS | CARRIED,
       "cut only at multiples of this, for all axes or for each")
OPTION(NO_CUT, "no-cut", CUTTING_JOBS, LIMITS, TRD_INTS, "AXIS,...", "", 0, 5, CARRIED,
       "the axes, numbered from 0, that must not be cut")
OPTION(MAX_CELLS, "max-cells", CUTTING_JOBS, LIMITS, TRD_REALS, "LIST|FILE", "", 1, 9e15,
       NAMES_FILE | CARRIED,
       "the most cells that a part may hold, holes not counted: for all parts, or for each, such "
       "as 4x9000,60x500")

VARIANT(METHOD, "method", "shape", CLASS, TRD_CHOICE, "best|cubish|halving|flat", "best", 0, 0, 0,
        "the best shape that can be found, or one of Mao and Nicol's constructions")
OPTION(COMPLEMENT, "complement", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "give the construction to the nodes that are left out, and take the rest")
OPTION(MOST_INTERNAL, "most-internal", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "maximise the edges inside the set, not minimise those that leave it")
OPTION(BOX, "box", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "the cuboid with the widest bisection")
/* Python sets options in this order, and a file for "busy" needs the two before it. */
VARIANT(NODES, "nodes", "shape", LIMITS, TRD_TEXT, "LIST", "", 0, 0, NAMES,
        "the host name of every node, in row-major order, such as n[000-511]")
OPTION(BUSY_HOSTS, "busy-hosts", "shape", LIMITS, TRD_TEXT, "LIST", "", 0, 0, NAMES,
       "busy nodes by their names among --nodes; the program's --busy takes names too")
OPTION(BUSY, "busy", "shape", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
       NAMES_FILE | NODES | MAY_BE_EMPTY,
       "nodes that are busy or broken and must be left out")

OPTION(OBJECTIVE, "objective", "place", COST, TRD_CHOICE, "sum|max|congestion", "sum", 0, 0, 0,
       "traffic x distance; the costliest sends of SUMMA's steps; or the load on the busiest link")
OPTION(BROADCAST, "broadcast", "place", COST, TRD_CHOICE, "flat|tree|ring", "flat", 0, 0, 0,
       "how SUMMA broadcasts: the root sends to each member, down a binomial tree, or round a "
       "ring")
VARIANT(SPEEDS, "speeds", "place", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12, NAMES_FILE,
        "the speed of each processor, such as 4x3.5,60x1; a rank stays on the speed that its part "
        "was made for, and by default processor r has that of part r")

VARIANT(SPEEDS, "speeds", "tile", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12, NAMES_FILE,
        "the speed of each processor; 4x35,20x1 is four of speed 35 and twenty of speed 1")
VARIANT(SLOTS, "slots", "tile", COST, TRD_INT, "N", "", 1, 1e6, 0,
        "each N processors in the list share a node, and the traffic between nodes is what counts")
OPTION(HOSTS, "hosts", "tile", COST, TRD_INTS, "0,0,1", "", 0, 9e15, REPEATS,
       "for nodes of any sizes, the number of each processor's node, such as 3x0,2x1; by default, "
       "as a file of speeds names them")
VARIANT(OBJECTIVE, "objective", "tile", COST, TRD_CHOICE, "sum|max", "sum", 0, 0, 0,
        "the sum of the zones' widths and heights, or the largest width plus height")
OPTION(SCHEME, "scheme", "tile", CLASS, TRD_CHOICE, "strips|grid|columns|recursive|rectangles|free",
       "", 0, 0, 0,
       "the shape of the zones; rectangles by default, or free for a factorisation")
VARIANT(GRID, "grid", "tile", CLASS, TRD_INTS, "2x3", "", 1, INT32_MAX, 0,
        "the rows and columns of processors in the grid scheme; by default the most compact")
OPTION(BLOCKS, "blocks", "tile", CLASS, TRD_INTS, "ROWSxCOLUMNS", "", 1, INT32_MAX, 0,
       "the matrix has this many blocks: give each one an owner")
OPTION(STRAIGHT, "straight", "tile", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "keep each processor's blocks in a rectangle, though a step in an edge balances better")
OPTION(LU, "lu", "tile", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "deal the blocks out so that LU and QR stay balanced as they go")
OPTION(CHOLESKY, "cholesky", "tile", CLASS, TRD_SWITCH, "", "0", 0, 1, 0,
       "deal the blocks of the lower triangle out so that Cholesky stays balanced as it goes")

VARIANT(METHOD, "method", "decycle", CLASS, TRD_CHOICE, "best|bossard|random", "best", 0, 0, 0,
        "the smallest set that can be found, Bossard's construction for torus:KxKxK, or the "
        "randomised algorithm of Becker, Bar-Yehuda and Geiger")
OPTION(FAILED, "failed", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
       NAMES_FILE | NODES | MAY_BE_EMPTY,
       "vertices that are gone already, and cost nothing")
OPTION(FAILED_NAMES, "failed-names", "decycle", LIMITS, TRD_TEXT, "NAME,...", "", 0, 0, NAMES,
       "failed vertices whose names are not numbers")
OPTION(FAILED_LINKS, "failed-links", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
       NAMES_FILE | PAIRS | MAY_BE_EMPTY,
       "edges that are gone, each as its two ends: 0,1,8,16 is two of them")
OPTION(KEEP, "keep", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15, NAMES_FILE | NODES,
       "vertices that may not be removed")
OPTION(KEEP_NAMES, "keep-names", "decycle", LIMITS, TRD_TEXT, "NAME,...", "", 0, 0, NAMES,
       "kept vertices whose names are not numbers")

OPTION(EFFORT, "effort", SEARCHING_JOBS "|info", SEARCH, TRD_CHOICE, "fast|normal|thorough",
       "normal", 0, 0, 0,
       "how much work to spend; counted in steps, so the plan is the same on any number of "
       "threads")
OPTION(EXACT, "exact", "partition|shape|place|tile|decycle", SEARCH, TRD_SWITCH, "", "0", 0, 1, 0,
       "search until the plan is proven optimal")
OPTION(PRUNE, "prune", "partition", SEARCH, TRD_CHOICE,
       "all|no-probing|no-shaving|no-faces|no-strips|no-isoperimetry", "all", 0, 0, CARRIED,
       "leave one bound out of the rectilinear branch and bound, to see what it saves")
OPTION(GATHER, "gather", "mpi", SEARCH, TRD_INT, "BLOCKS", "", 1, 1e7, 0,
       "the size of the coarse grid that rank 0 gathers; by default it follows the parts and "
       "effort")
OPTION(RUNS, "runs", "decycle", SEARCH, TRD_INT, "N", "1000", 1, 1e9, 0,
       "how often to run the randomised algorithm")
OPTION(TIME_LIMIT, "time-limit", SEARCHING_JOBS, SEARCH, TRD_REAL, "SECONDS", "", 0, DBL_MAX, 0,
       "end the search early, with the best plan so far and a bound that still holds")
OPTION(SEED, "seed", SEARCHING_JOBS, SEARCH, TRD_INT, "N", "0", 0, 9e15, 0,
       "the seed of the random choices")
OPTION(THREADS, "threads", SEARCHING_JOBS "|verify|info", SEARCH, TRD_INT, "N", "", 0, 4096,
       UNRECORDED,
       "how many threads to use; 0 means all cores, the program's default; the library's is 1")
OPTION(STRICT, "strict", "verify", SEARCH, TRD_SWITCH, "", "0", 0, 1, 0,
       "reject the plan unless the separate checker confirms its cost and its bound")
OPTION(CERTIFICATE, "certificate", "verify", SEARCH, TRD_TEXT, "FILE", "", 0, 0,
       NAMES_FILE | UNRECORDED,
       "as --strict, with the evidence in this file; without one it is worked out again")
OPTION(RECOMPUTE, "recompute", "verify", SEARCH, TRD_SWITCH, "", "0", 0, 1, 0,
       "reject the plan unless the solver's own code finds its bound again")
OPTION(CERTIFY, "certify", "partition|score|decycle", SEARCH, TRD_SWITCH, "", "0", 0, 1, UNRECORDED,
       "make a certificate of the cost and the bound, and have the separate checker confirm it")

OPTION(COUNT_ONLY, "count-only", "shape", OUTPUT, TRD_SWITCH, "", "0", 0, 1, 0,
       "give the edge counts and the boxes without listing the nodes, as always above 2^20 nodes")
OPTION(STEP, "step", "shape", OUTPUT, TRD_INT, "N", "1", 1, 9e15, 0,
       "in the profile, take only the sizes that are multiples of this")
OPTION(MATRIX_ORDER, "matrix-order", "place", OUTPUT, TRD_INT, "N", "", 1, 1e12, 0,
       "predict SUMMA's time for matrices of this order, with the machine's costs taken per entry")
OPTION(COMPUTE_COST, "compute-cost", "place", OUTPUT, TRD_REAL, "TIME", "0", 0, 1e100, 0,
       "for that prediction, the time of one multiply-add, in the unit of the machine's costs")
OPTION(ORIGIN, "origin", "partition|score", OUTPUT, TRD_CHOICE, "auto|top|bottom", "auto", 0, 0,
       CARRIED,
       "where row 0 lies in the picture; auto follows the file's coordinates")
OPTION(AS, "as", "export", OUTPUT, TRD_CHOICE,
       "csv|exchanges|netcdf|metis|lammps|petsc|mask_table|nemo|hycom|mitgcm|"
       "oceananigans|picongpu|meep|pipeline|chameleon|rankfile|slurm|hydra|cray|blacs|cuda|"
       "nodelist",
       "", 0, 0, 0,
       "the form to write; by default csv or netcdf, where the file ends in .csv or .nc, or else "
       "that of the code which the plan is for")
OPTION(COMMAND, "command", "export", OUTPUT, TRD_SWITCH, "", "0", 0, 1, 0,
       "for a placement, print the command that starts a program with the form; -o still gets the "
       "form")
OPTION(FORM_FILE, "form-file", "export", OUTPUT, TRD_TEXT, "NAME", "", 0, 0, 0,
       "the name of the form's file in that command; by default that of -o, or else the usual one")
OPTION(DISPERSIVE, "dispersive", "export", OUTPUT, TRD_TEXT, "FILE", "", 0, 0, NAMES_FILE,
       "for meep, a mask of the dispersive materials, which then get chunks of their own")
OPTION(AXIS_ORDER, "axis-order", "export", OUTPUT, TRD_CHOICE, "auto|xyz|zyx", "auto", 0, 0, 0,
       "whether x is the plan's first axis or its last; auto: as the file marks or names them, "
       "else the first for particles and the last for arrays")
