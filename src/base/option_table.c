#include "base/option_table.h"

#include <float.h>
#include <string.h>

#include "base/arithmetic.h"
#include "toroid/options.h"

#define GRID_JOBS "partition|sweep|score"
#define CUTTING_JOBS "partition|sweep"
#define SEARCHING_JOBS "partition|sweep|score|shape|place|tile|decycle"

#define MACHINE_JOBS "place|machine"
#define TEXT_JOBS GRID_JOBS "|" MACHINE_JOBS "|shape|tile|decycle"

#define INPUT "Reading the grid"
#define MACHINE "The machine"
#define GRAPH "Reading the graph"
#define TEXT "Reading text files"
#define COST "The cost"
#define CLASS "The kind of plan"
#define LIMITS "Constraints"
#define SEARCH "The search"
#define OUTPUT "Output"

/* Groups show in the order of their first rows, which is that of the names above for every job. */
static const trd_option table[] = {
    {"variable", GRID_JOBS, INPUT, TRD_TEXT, "NAME", "", 0, 0,
     "the NetCDF variable or .npz array to read; needed when several could be the grid"},
    {"time", GRID_JOBS, INPUT, TRD_INT, "STEP", "", -1e15, 1e15,
     "the time step of a NetCDF variable, from 0; -1 is the last"},
    {"mask", GRID_JOBS, INPUT, TRD_TEXT, "NAME|FILE", "", 0, 0,
     "a variable of the same file, or another file, that is 0 where there is no cell"},
    {"cells", GRID_JOBS, INPUT, TRD_TEXT, "TEST", "", 0, 0,
     "which values are cells: below:X, above:X, not:X or finite; the rest are holes"},
    {"weight", GRID_JOBS, INPUT, TRD_REALS, "A,B", "", 0, DBL_MAX,
     "a cell weighs A + B x |value|, or A alone; by default, its value"},
    {"holes", GRID_JOBS, INPUT, TRD_SWITCH, "", "0", 0, 1,
     "cells of value 0 do not exist and have no edges"},
    {"periodic", GRID_JOBS, INPUT, TRD_INTS, "0,1", "", 0, 1,
     "one 0 or 1 per axis, in array order: 1 wraps round; by default, as the file says"},
    {"bins", GRID_JOBS, INPUT, TRD_INTS, "64x64", "", 1, INT32_MAX,
     "the file lists particle positions: count them into a grid of this shape"},
    {"domain", GRID_JOBS, INPUT, TRD_REALS, "LOW:HIGH,...", "", -DBL_MAX, DBL_MAX,
     "the range of coordinates that the grid spans along each axis"},

    {"nodes", MACHINE_JOBS "|export", MACHINE, TRD_TEXT, "LIST", "", 0, 0,
     "the hosts, such as n[01-04],gpu7; the program's default is the Slurm job's, which "
     "\"all\" turns off"},
    {"slots", MACHINE_JOBS, MACHINE, TRD_INT, "N", "", 1, 1e6,
     "the ranks per node; 1 by default, or all the cores or GPUs where the file lists those"},
    {"slot-cost", MACHINE_JOBS, MACHINE, TRD_REAL, "COST", "0", 0, 1e15,
     "the cost between two slots of one node"},
    {"link-costs", MACHINE_JOBS, MACHINE, TRD_REALS, "LIST", "", 0, 1e15,
     "where the file gives no costs: one per level of a tree from the top, or per class of link"},
    {"network-cost", MACHINE_JOBS, MACHINE, TRD_REAL, "COST", "", 0, 1e15,
     "between hosts, where the file describes one host; by default 10 times its dearest cost"},
    {"bandwidths", MACHINE_JOBS, MACHINE, TRD_REALS, "LIST", "", 1e-12, 1e15,
     "of the links, for congestion: one per level of a tree from the top, or per axis; 1 by "
     "default"},
    {"values", MACHINE_JOBS, MACHINE, TRD_CHOICE, "auto|cost|bandwidth", "auto", 0, 0,
     "what a file's numbers are; a bandwidth b costs 1/b, and auto follows the file's labels"},
    {"measure", MACHINE_JOBS, MACHINE, TRD_TEXT, "NAME", "", 0, 0,
     "where a file has several: the column of a list of pairs, or words from a matrix's title"},
    {"message-size", MACHINE_JOBS, MACHINE, TRD_REAL, "SIZE", "", 1e-12, 1e15,
     "a send costs latency + SIZE / bandwidth, in the units of the file"},
    {"repeats", MACHINE_JOBS, MACHINE, TRD_CHOICE, "mean|least|most", "mean", 0, 0,
     "which value to take for a pair that is listed several times"},
    {"missing", MACHINE_JOBS, MACHINE, TRD_CHOICE, "refuse|estimate|zero", "refuse", 0, 0,
     "for a cost that is absent: estimate takes the way back, or else the dearest cost; zero "
     "accepts that a written 0 is a cost"},
    {"units", MACHINE_JOBS, MACHINE, TRD_CHOICE, "auto|core|cpu|gpu", "auto", 0, 0,
     "what the rows of a matrix are within a host: logical cores, the system's CPUs, or GPUs"},

    {"format", "decycle", GRAPH, TRD_CHOICE, "auto|edges|metis|dimacs|mtx", "auto", 0, 0,
     "the format of the file; auto tells it from the content"},
    {"duplicates", "decycle", GRAPH, TRD_CHOICE, "auto|cycle|merge", "auto", 0, 0,
     "whether an edge that is listed twice is a cycle or one edge; auto says a cycle, but refuses "
     "an edge list that has every edge in both directions"},

    {"header", GRID_JOBS "|" MACHINE_JOBS, TEXT, TRD_CHOICE, "auto|none|row|column|both", "auto", 0,
     0, "whether the first row or column of a CSV file holds labels"},
    {"decimal", TEXT_JOBS, TEXT, TRD_CHOICE, "auto|point|comma", "auto", 0, 0,
     "the decimal mark, for numbers such as 1,234"},
    {"separator", TEXT_JOBS, TEXT, TRD_CHOICE, "auto|comma|semicolon|tab|bar|space", "auto", 0, 0,
     "what stands between the fields of a line"},

    {"halo", GRID_JOBS, COST, TRD_REALS, "H[,H...]", "", 0, DBL_MAX,
     "the weight of an edge, for all axes or for each: the time to exchange a cell face over the "
     "time of a unit of weight; by default the mean cell weight, or 0 for a sparse matrix"},
    {"edge-weights", GRID_JOBS, COST, TRD_TEXT, "FILE,...", "", 0, 0,
     "per axis, a file or NetCDF variable with the weight of each cell's edge to the next; an "
     "empty name leaves that axis to the halo"},
    {"neighbour-cost", GRID_JOBS, COST, TRD_REAL, "COST", "0", 0, DBL_MAX,
     "added to a part's load for each neighbouring part, for message latency"},
    {"speeds", "partition|score", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12,
     "the speed of each part's processor, such as 4x3.5,60x1"},
    {"move-cost", "partition", COST, TRD_REAL, "COST", "0.1", 0, DBL_MAX,
     "when rebalancing, the time to move a unit of weight, over the steps that the plan will last"},

    {"method", CUTTING_JOBS, CLASS, TRD_CHOICE, "boxes|jagged|rectilinear|free", "", 0, 0,
     "the shape of the parts; boxes by default, rectilinear for a process grid or a sparse matrix"},
    {"grid", "partition", CLASS, TRD_INTS, "8x4", "", 1, INT32_MAX,
     "the process grid: slabs along each axis"},
    {"wrap", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1,
     "a box or the last slab may run round the end of a periodic axis"},
    {"connected", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1,
     "keep each free part in one piece, wherever the cells allow it"},
    {"symmetric", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1,
     "the same rectilinear cuts on the rows and columns of a square matrix"},
    {"drop-land", CUTTING_JOBS, CLASS, TRD_SWITCH, "", "0", 0, 1,
     "rectilinear tiles without a cell get no rank; the others must fit the number of parts"},
    {"tiles", CUTTING_JOBS, CLASS, TRD_CHOICE, "unequal|nemo|fms", "unequal", 0, 0,
     "rectilinear tiles of any size, or equal ones by the rule of NEMO or of FMS (MOM)"},
    {"land-halo", CUTTING_JOBS, CLASS, TRD_INT, "CELLS", "", 0, 1e6,
     "drop a tile only if this many cells around it are land too; 4 for fms tiles, 1 for nemo, "
     "else 0"},
    {"cuts", "score", CLASS, TRD_TEXT, "0,40/0,30,60", "", 0, 0,
     "the rectilinear cuts to score: per axis, the first position of each slab"},

    {"min-width", CUTTING_JOBS, LIMITS, TRD_INTS, "N[,N...]", "", 1, INT32_MAX,
     "the least width of a box, for all axes or for each"},
    {"block", CUTTING_JOBS, LIMITS, TRD_INTS, "N[,N...]", "", 1, INT32_MAX,
     "cut only at multiples of this, for all axes or for each"},
    {"no-cut", CUTTING_JOBS, LIMITS, TRD_INTS, "AXIS,...", "", 0, 5,
     "the axes, numbered from 0, that must not be cut"},
    {"max-cells", CUTTING_JOBS, LIMITS, TRD_INT, "N", "", 1, 9e15,
     "the most cells that a part may hold, holes not counted"},

    {"method", "shape", CLASS, TRD_CHOICE, "best|cubish|halving|flat", "best", 0, 0,
     "the best shape that can be found, or one of Mao and Nicol's constructions"},
    {"complement", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1,
     "give the construction to the nodes that are left out, and take the rest"},
    {"most-internal", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1,
     "maximise the edges inside the set, not minimise those that leave it"},
    {"box", "shape", CLASS, TRD_SWITCH, "", "0", 0, 1, "the cuboid with the widest bisection"},
    {"busy", "shape", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
     "nodes that are busy or broken and must be left out"},

    {"objective", "place", COST, TRD_CHOICE, "sum|max|congestion", "sum", 0, 0,
     "traffic x distance; the costliest sends of SUMMA's steps; or the load on the busiest link"},
    {"broadcast", "place", COST, TRD_CHOICE, "flat|tree|ring", "flat", 0, 0,
     "how SUMMA broadcasts: the root sends to each member, down a binomial tree, or round a ring"},
    {"speeds", "place", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12,
     "the speed of each processor, such as 4x3.5,60x1; a rank stays on the speed that its part "
     "was made for, and by default processor r has that of part r"},

    {"speeds", "tile", COST, TRD_REALS, "LIST|FILE", "", 1e-12, 1e12,
     "the speed of each processor; 4x35,20x1 is four of speed 35 and twenty of speed 1"},
    {"objective", "tile", COST, TRD_CHOICE, "sum|max", "sum", 0, 0,
     "the sum of the zones' widths and heights, or the largest width plus height"},
    {"scheme", "tile", CLASS, TRD_CHOICE, "strips|grid|columns|recursive|rectangles|free",
     "rectangles", 0, 0, "the shape of the zones"},
    {"grid", "tile", CLASS, TRD_INTS, "2x3", "", 1, INT32_MAX,
     "the rows and columns of processors in the grid scheme; by default the most compact"},
    {"blocks", "tile", CLASS, TRD_INTS, "ROWSxCOLUMNS", "", 1, INT32_MAX,
     "the matrix has this many blocks: give each one an owner"},
    {"straight", "tile", CLASS, TRD_SWITCH, "", "0", 0, 1,
     "keep each processor's blocks in a rectangle, though a step in an edge balances better"},
    {"lu", "tile", CLASS, TRD_SWITCH, "", "0", 0, 1,
     "for strips or a grid, deal the blocks out so that LU and QR stay balanced as they go"},

    {"method", "decycle", CLASS, TRD_CHOICE, "best|bossard|random", "best", 0, 0,
     "the smallest set that can be found, Bossard's construction for torus:KxKxK, or the "
     "randomised algorithm of Becker, Bar-Yehuda and Geiger"},
    {"failed", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
     "vertices that are gone already, and cost nothing"},
    {"failed-names", "decycle", LIMITS, TRD_TEXT, "NAME,...", "", 0, 0,
     "failed vertices whose names are not numbers"},
    {"failed-links", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
     "edges that are gone, each as its two ends: 0,1,8,16 is two of them"},
    {"keep", "decycle", LIMITS, TRD_INTS, "LIST|FILE", "", 0, 9e15,
     "vertices that may not be removed"},
    {"keep-names", "decycle", LIMITS, TRD_TEXT, "NAME,...", "", 0, 0,
     "kept vertices whose names are not numbers"},

    {"effort", SEARCHING_JOBS "|info", SEARCH, TRD_CHOICE, "fast|normal|thorough", "normal", 0, 0,
     "how much work to spend; counted in steps, so the plan is the same on any number of threads"},
    {"exact", "partition|shape|place|tile|decycle", SEARCH, TRD_SWITCH, "", "0", 0, 1,
     "search until the plan is proven optimal"},
    {"prune", "partition", SEARCH, TRD_CHOICE,
     "all|no-probing|no-shaving|no-faces|no-strips|no-isoperimetry", "all", 0, 0,
     "leave one bound out of the rectilinear branch and bound, to see what it saves"},
    {"gather", "mpi", SEARCH, TRD_INT, "BLOCKS", "", 1, 1e7,
     "the size of the coarse grid that rank 0 gathers; by default it follows the parts and effort"},
    {"runs", "decycle", SEARCH, TRD_INT, "N", "1000", 1, 1e9,
     "how often to run the randomised algorithm"},
    {"time-limit", SEARCHING_JOBS, SEARCH, TRD_REAL, "SECONDS", "", 0, DBL_MAX,
     "end the search early, with the best plan so far and a bound that still holds"},
    {"seed", SEARCHING_JOBS, SEARCH, TRD_INT, "N", "0", 0, 9e15, "the seed of the random choices"},
    {"threads", SEARCHING_JOBS "|verify|info", SEARCH, TRD_INT, "N", "", 0, 4096,
     "how many threads to use; 0 means all cores, the program's default; the library's is 1"},
    {"strict", "verify", SEARCH, TRD_SWITCH, "", "0", 0, 1,
     "reject the plan unless its bound was checked too"},

    {"count-only", "shape", OUTPUT, TRD_SWITCH, "", "0", 0, 1,
     "give the edge counts and the boxes without listing the nodes, as always above 2^20 nodes"},
    {"step", "shape", OUTPUT, TRD_INT, "N", "1", 1, 9e15,
     "in the profile, take only the sizes that are multiples of this"},
    {"matrix-order", "place", OUTPUT, TRD_INT, "N", "", 1, 1e12,
     "predict SUMMA's time for matrices of this order, with the machine's costs taken per entry"},
    {"compute-cost", "place", OUTPUT, TRD_REAL, "TIME", "0", 0, 1e100,
     "for that prediction, the time of one multiply-add, in the unit of the machine's costs"},
    {"origin", "partition|score", OUTPUT, TRD_CHOICE, "auto|top|bottom", "auto", 0, 0,
     "where row 0 lies in the picture; auto follows the file's coordinates"},
    {"as", "export", OUTPUT, TRD_CHOICE,
     "csv|netcdf|metis|lammps|petsc|mask_table|nemo|chameleon|rankfile|slurm|hydra|cray|blacs|cuda",
     "", 0, 0, "the form to write; by default csv or netcdf, where the file ends in .csv or .nc"},
    {"command", "export", OUTPUT, TRD_SWITCH, "", "0", 0, 1,
     "for a placement, print the command that starts a program with the form; -o still gets the "
     "form"},
    {"form-file", "export", OUTPUT, TRD_TEXT, "NAME", "", 0, 0,
     "the name of the form's file in that command; by default that of -o, or else the usual one"},
    {"axis-order", "export", OUTPUT, TRD_CHOICE, "auto|xyz|zyx", "auto", 0, 0,
     "whether x is the plan's first axis or its last; auto: as the file marks or names them, "
     "else the first for particles and the last for arrays"},
};

int trd_option_count(void)
{
    return TRD_COUNT(table);
}

const trd_option *trd_option_at(int index)
{
    return &table[index];
}

int trd_choice_index(const char *choices, const char *word)
{
    for (int index = 0; *choices != '\0'; index++) {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(word) && strncmp(choices, word, length) == 0) {
            return index;
        }
        choices += length + (choices[length] == '|');
    }
    return -1;
}

const char *toroid_option_info(const char *job, int64_t index, const char *field)
{
    if (job == NULL || field == NULL) {
        return NULL;
    }
    const int wanted = trd_choice_index("name|value|default|group|help", field);
    for (int at = 0; at < TRD_COUNT(table) && wanted >= 0; at++) {
        const trd_option *row = &table[at];
        if (trd_choice_index(row->jobs, job) >= 0 && index-- == 0) {
            const char *fields[] = {row->name, row->value, row->fallback, row->group, row->help};
            return fields[wanted];
        }
    }
    return NULL;
}
