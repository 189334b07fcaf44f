#include "platforms.h"

#include <math.h>

#include "bench.h"

#define GIGABIT 125e6

static const double host_bandwidth = 10 * GIGABIT;
static const double host_latency = 1e-6;
static const double uplink_latency = 10e-6;

/* A host of the torus has several links that work at once. An uplink is half as fast as the links
 * inside its cluster, and about eight borders share it. */
const platform platforms[PLATFORMS] = {
    {"Torus", TORUS, {HOSTS}, "machine=torus:4x4x4", 10 * GIGABIT, 2e-6, "", 2, ""},
    {"Equal clusters",
     CLUSTERS_ON_A_SWITCH,
     {16, 16, 16, 16},
     "machine=topology.conf bandwidths=5,10",
     5 * GIGABIT,
     22e-6,
     "link-costs=16,1",
     2,
     "slots=16"},
    {"Unequal clusters",
     CLUSTERS_ON_A_SWITCH,
     {24, 20, 12, 8},
     "machine=topology.conf bandwidths=5,10",
     5 * GIGABIT,
     22e-6,
     "link-costs=16,1",
     2,
     "hosts=24x0,20x1,12x2,8x3"},
    {"Wide area", WIDE_AREA, {14, 4, 18, 5, 20, 3}, "machine=probe", GIGABIT, 20e-3, "", 0.028, ""},
};

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        give_up("cannot write %s", path);
    }
    return file;
}

static void finish(FILE *file)
{
    if (fclose(file) != 0) {
        give_up("cannot write the files of a platform");
    }
}

static int group_of(const platform *chosen, int host)
{
    int group = 0;
    while (host >= chosen->groups[group]) {
        host -= chosen->groups[group++];
    }
    return group;
}

/* A unit vector. The sites are strewn over 20 by 40 degrees around the middle of their region. */
static void site_of(const platform *chosen, int host, double *point)
{
    /* East Asia, Australia, Europe, South Asia, North America and South America. */
    static const double middles[][2] = {{28, 120}, {-30, 140}, {50, 10},
                                        {22, 70},  {40, -98},  {-22, -55}};
    const double *middle = middles[group_of(chosen, host)];
    const double north = (middle[0] + 20 * (fmod(host * 0.7548777, 1) - 0.5)) * M_PI / 180;
    const double east = (middle[1] + 40 * (fmod(host * 0.5698403, 1) - 0.5)) * M_PI / 180;
    point[0] = cos(north) * cos(east);
    point[1] = cos(north) * sin(east);
    point[2] = sin(north);
}

/* Light in a fibre that is half as long again as the great circle, and a millisecond of routers. */
static double latency_between(const platform *chosen, int from, int to)
{
    double a[3];
    double b[3];
    site_of(chosen, from, a);
    site_of(chosen, to, b);
    return 1e-3 + 1.5 * 6371e3 * acos(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / 2e8;
}

static void write_link(FILE *file, const char *kind, int number, double bandwidth, double latency)
{
    fprintf(file,
            "<link id='%s%d' bandwidth='%gBps' latency='%gs' sharing_policy='SPLITDUPLEX'/>\n",
            kind, number, bandwidth, latency);
}

static void write_hop(FILE *file, const char *kind, int number, const char *direction)
{
    fprintf(file, "<link_ctn id='%s%d' direction='%s'/>", kind, number, direction);
}

static void write_links(FILE *file, const platform *chosen)
{
    for (int from = 0; from < HOSTS; from++) {
        write_link(file, "host", from, host_bandwidth, host_latency);
        for (int to = from + 1; to < HOSTS && chosen->kind == WIDE_AREA; to++) {
            write_link(file, "pair", from * HOSTS + to, chosen->bandwidth,
                       latency_between(chosen, from, to));
        }
    }
    for (int group = 0; chosen->groups[group] > 0 && chosen->kind != WIDE_AREA; group++) {
        write_link(file, "uplink", group, chosen->bandwidth, uplink_latency);
    }
}

static void write_route(FILE *file, const platform *chosen, int from, int to)
{
    fprintf(file, "<route src='h%d' dst='h%d'>", from, to);
    write_hop(file, "host", from, "UP");
    if (chosen->kind == WIDE_AREA) {
        write_hop(file, "pair", from * HOSTS + to, "UP");
    } else if (group_of(chosen, from) != group_of(chosen, to)) {
        write_hop(file, "uplink", group_of(chosen, from), "UP");
        write_hop(file, "uplink", group_of(chosen, to), "DOWN");
    }
    write_hop(file, "host", to, "DOWN");
    fprintf(file, "</route>\n");
}

static void write_zone(FILE *file, const platform *chosen, double speed)
{
    if (chosen->kind == TORUS) {
        fprintf(file,
                "<cluster id='torus' prefix='h' suffix='' radical='0-%d' speed='%gf' bw='%gBps' "
                "lat='%gs' topology='TORUS' topo_parameters='4,4,4' sharing_policy='SPLITDUPLEX' "
                "loopback_bw='10GBps' loopback_lat='0s'/>\n",
                HOSTS - 1, speed, chosen->bandwidth, host_latency);
        return;
    }
    fprintf(file, "<zone id='all' routing='Full'>\n");
    for (int host = 0; host < HOSTS; host++) {
        fprintf(file, "<host id='h%d' speed='%gf'/>\n", host, speed);
    }
    write_links(file, chosen);
    for (int from = 0; from < HOSTS; from++) {
        for (int to = from + 1; to < HOSTS; to++) {
            write_route(file, chosen, from, to);
        }
    }
    fprintf(file, "</zone>\n");
}

static void write_switches(const platform *chosen)
{
    FILE *file = create("topology.conf");
    int group = 0;
    for (int first = 0; first < HOSTS; first += chosen->groups[group++]) {
        fprintf(file, "SwitchName=s%d Nodes=h[%d-%d]\n", group, first,
                first + chosen->groups[group] - 1);
    }
    fprintf(file, "SwitchName=top Switches=s[0-%d]\n", group - 1);
    finish(file);
}

void write_platform(const platform *chosen, double speed)
{
    FILE *file = create("platform.xml");
    /* SimGrid insists on this DOCTYPE, but fetches nothing. */
    fprintf(file, "<?xml version='1.0'?>\n"
                  "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                  "<platform version='4.1'>\n");
    write_zone(file, chosen, speed);
    fprintf(file, "</platform>\n");
    finish(file);

    /* On a torus SimGrid routes along its fastest axis first, and toroid along its slowest. */
    file = create("hosts");
    for (int rank = 0; rank < HOSTS; rank++) {
        const int turned = rank % 4 * 16 + rank / 4 % 4 * 4 + rank / 16;
        fprintf(file, "h%d\n", chosen->kind == TORUS ? turned : rank);
    }
    finish(file);
    write_switches(chosen);
}
