#include "oracle/machine/block.h"
#include "tests/oracle/rulings.h"

static void each_limit_has_two_sides(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f16','shape':[40,64],'tile':[8,16]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,32],'tile':[8,16]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,30],'tile':[8,16],'strides':[64,1]", REFUSAL, "refused L2"},
        {"'type':'f16','shape':[4,8388608],'tile':[8,16]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[4,8388616],'tile':[8,16]", REFUSAL, "refused L2"},
        {"'type':'f16','shape':[40,0],'tile':[8,16],'strides':[64,1]", REFUSAL, "refused L2"},
        {"'type':'f16','shape':[40,33],'tile':[8,16],'strides':[64,1]", REFUSAL, "refused L3"},
        {"'type':'f16','shape':[16777216,64],'tile':[8,16]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[16777217,64],'tile':[8,16]", REFUSAL, "refused L4"},
        {"'type':'f16','shape':[0,64],'tile':[8,16]", REFUSAL, "refused L4"},
        {"'type':'f16','shape':[40,34],'tile':[8,16],'strides':[32,1]", REFUSAL, "refused L5"},
        {"'type':'f16','shape':[40,32],'tile':[8,16],'strides':[36,1]", REFUSAL, "refused L6"},
        {"'type':'f16','shape':[40,32],'tile':[8,16],'strides':[36,1],'device':'pvc'", REFUSAL,
         "refused L6"},
        {"'type':'f16','shape':[40,32],'tile':[8,16],'strides':[40,1],'device':'pvc'", REFUSAL,
         LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[12582912,1]", REFUSAL,
         "refused L7"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[8,3]", REFUSAL, "refused L8"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[-8,-2]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'address':10,'strides':[128,1]", REFUSAL,
         "refused L1"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'address':16,'strides':[128,1]", REFUSAL,
         LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'address':16", REFUSAL, "refused L5"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'address':16,'device':'cri'", REFUSAL, LEGAL},
        {"'type':'i8','shape':[40,64],'tile':[8,16],'layout':'transpose'", REFUSAL, "refused L9"},
        {"'type':'f32','shape':[40,64],'tile':[8,16],'layout':'transform'", REFUSAL, "refused L9"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[128,2]", REFUSAL,
         "refused unit-stride"},
        {"'type':'i4','shape':[40,128],'tile':[8,64],'offset':1", REFUSAL, "refused whole-bytes"},
        {"'type':'i4','shape':[40,128],'tile':[8,64]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[2147483648,0]", REFUSAL,
         "refused fits"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[2147483647,0]", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,32],'blocks':4", REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[8,8]", REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[8,8],'device':'bmg'", REFUSAL, LEGAL},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'padding':'nan'", REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[0,1]", REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[64,64],'tile':[8,16],'strides':[1,64]", REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'address':32,'strides':[128,1],'origin':[0,"
         "-4]",
         REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'dynamic':{'shape':[null,16]}", REFUSAL,
         MAY_REFUSE},
        {"'type':'f16','shape':[40,16],'tile':[8,16],'dynamic':{'shape':[null,16]}",
         PROGRAM_OF("'loads':[{'base':0,'width':32,'height':40,'pitch':32,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         NOT_JUDGED},
        {"'type':'f16','shape':[40,64],'tile':[64,16],'origin':[2147483584,0],"
         "'dynamic':{'origin':[1,null]}",
         REFUSAL, MAY_REFUSE},
        {"'type':'f16','shape':[40,64],'tile':[64,16],'origin':[2147483585,0],"
         "'dynamic':{'origin':[1,null]}",
         REFUSAL, NOT_JUDGED},
        {"'device':'pvc','type':'i64','shape':[8,1],'strides':[1,1],'tile':[1,1],"
         "'dynamic':{'strides':[null,1]}",
         REFUSAL, NOT_JUDGED},
        {"'device':{'max_pitch':128},'type':'i8','shape':[8,128],'strides':[0,1],'tile':[8,32],"
         "'dynamic':{'shape':[null,4]}",
         REFUSAL, MAY_REFUSE},
        {"'device':{'max_pitch':128},'type':'i8','shape':[8,132],'strides':[0,1],'tile':[8,32],"
         "'dynamic':{'shape':[null,4]}",
         REFUSAL, NOT_JUDGED},
    };
    CHECK_RULINGS("block", rulings);
}

static void past_bugs_are_told_from_right_programs(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f16','shape':[40,16],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':32,'height':40,'pitch':32,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "accepted-illegal L2"},
        {"'type':'f16','shape':[40,16],'tile':[8,16],'strides':[64,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':32,'height':40,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "accepted-illegal L2"},
        {"'type':'f16','shape':[40,33],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':66,'height':40,'pitch':66,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "accepted-illegal L3"},
        {"'type':'f16','shape':[4,8388616],'tile':[8,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':16777232,'height':4,'pitch':16777232,'element_bytes':2,"
             "'tile_width':16,'tile_height':8}]"),
         "accepted-illegal L2"},
        {"'type':'f16','shape':[16777217,64],'tile':[8,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':16777217,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8}]"),
         "accepted-illegal L4"},
        {"'type':'f16','shape':[0,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':0,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "accepted-illegal L4"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[8,3]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':3,'y':8}]"),
         "accepted-illegal L8"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[128,1],'offset':2",
         PROGRAM_OF("'loads':[{'base':4,'width':128,'height':40,'pitch':256,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L1"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[128,1],'address':16",
         PROGRAM_OF("'loads':[{'base':0,'width':144,'height':40,'pitch':256,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':8}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[128,1],'address':10",
         PROGRAM_OF("'loads':[{'base':0,'width':138,'height':40,'pitch':256,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':5}]"),
         "accepted-illegal L1"},
        {"'type':'f16','shape':[40,32],'tile':[8,16],'strides':[36,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':64,'height':40,'pitch':72,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "accepted-illegal L6"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[12582912,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':25165824,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "accepted-illegal L7"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[0,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':1,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "wrong-value missing-data"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[0,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':1,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}],'repeat_row':true"),
         "agree"},
        {"'type':'f16','shape':[4,64],'tile':[8,16],'padding':'nan'",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':4,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "wrong-value missing-data"},
        {"'type':'f16','shape':[4,64],'tile':[8,16],'padding':'nan'",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':4,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}],'fill':'nan'"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'blocks':4",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'blocks':4}]"),
         "undefined L9"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'blocks':4",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8,'blocks':2},{'base':0,'width':128,'height':40,"
             "'pitch':128,'element_bytes':2,'tile_width':16,'tile_height':8,'blocks':2,'x':32}]"),
         "agree"},
    };
    CHECK_RULINGS("block", rulings);
}

static void any_loads_of_the_right_bytes_agree(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[96,1],'address':4096,'origin':[24,"
         "16]",
         PROGRAM_OF("'loads':[{'base':4096,'width':128,'height':40,'pitch':192,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':16,'y':24}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[-3,-4]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':-4,'y':-3}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[36,56]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':56,'y':36}]"),
         "agree"},
        {"'type':'f16','shape':[3,40,64],'tile':[8,16],'origin':[2,0,0]",
         PROGRAM_OF("'loads':[{'base':10240,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[16,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8},{'base':0,'width':128,'height':40,'pitch':128,"
             "'element_bytes':2,'tile_width':16,'tile_height':8,'y':8}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[16,16],'layout':'transform'",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':16,'layout':'transform'}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[16,16],'layout':'transpose'",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':4,'"
                    "tile_width':8,"
                    "'tile_height':16,'layout':'transpose'}]"),
         "agree"},
        {"'type':'i4','shape':[40,256],'tile':[8,64],'origin':[0,8]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':2}]"),
         "agree"},
        {"'type':'i4','shape':[40,256],'tile':[32,32],'layout':'transform','origin':[0,8]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':1,"
                    "'tile_width':16,'tile_height':32,'x':4,'layout':'transform'}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[11,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8,'at':[0,0]},{'base':0,'width':128,'height':40,"
             "'pitch':128,'element_bytes':2,'tile_width':16,'tile_height':8,'y':3,'at':[3,0]}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[5,9]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8,'y':20,'at':[0,0]},{'base':0,'width':128,'height':40,"
             "'pitch':128,'element_bytes':2,'tile_width':16,'tile_height':8,'at':[0,0]}]"),
         "agree"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':4,'"
                    "tile_width':8,"
                    "'tile_height':8,'at':[0,0]}]"),
         "agree"},
        {"'type':'f32','shape':[32,40],'tile':[8,16],'strides':[1,32]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':4,'"
                    "tile_width':8,"
                    "'tile_height':16,'at':[0,0],'layout':'transpose'}]"),
         "agree"},
        {"'type':'f32','shape':[32,40],'tile':[8,16],'strides':[1,32]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':4,'"
                    "tile_width':8,"
                    "'tile_height':16,'layout':'transpose'}]"),
         "agree"},
        {"'type':'f16','shape':[40,{'ops':[{'op':'arith.constant','type':'i32','value':64}]}],"
         "'tile':[8,16],'strides':[64,1]",
         PROGRAM_OF("'loads':[{'base':0,'width':{'ops':[{'op':'arith.constant','type':'i32','value'"
                    ":128}]},"
                    "'height':40,'pitch':128,'element_bytes':2,'tile_width':16,'tile_height':8}]"),
         "agree"},
    };
    CHECK_RULINGS("block", rulings);
}

static void wrong_programs_name_their_cause(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':2}]"),
         "wrong-value wrong-data"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'origin':[36,0]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':48,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'y':36}]"),
         "out-of-bounds read-outside"},
        {"'type':'f16','shape':[40,64],'tile':[4,16],'origin':[36,0]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':48,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'y':36,'at':[0,0]}]"),
         "out-of-bounds read-outside"},
        {"'type':'f16','shape':[40,64],'tile':[16,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8,'y':8},{'base':0,'width':128,'height':40,'pitch':128,"
             "'element_bytes':2,'tile_width':16,'tile_height':8}]"),
         "wrong-value wrong-data"},
        {"'type':'f16','shape':[40,64],'tile':[5,9]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8,'at':[0,0]},{'base':0,'width':128,'height':40,"
             "'pitch':128,'element_bytes':2,'tile_width':16,'tile_height':8,'y':20,'at':[0,0]}]"),
         "wrong-value wrong-data"},
        {"'type':'f16','shape':[40,64],'tile':[9,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'at':[0,0]}]"),
         "wrong-value missing-data"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':4}]"),
         "wrong-value tile size"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]", PROGRAM_OF("'loads':[]"),
         "wrong-value tile size"},
        {"'type':'f16','shape':[40,64],'tile':[16,16],'layout':'transform'",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':16}]"),
         "wrong-value layout"},
        {"'type':'f16','shape':[40,64],'tile':[8,16],'strides':[128,1],'address':32,'origin':[0,"
         "-4]",
         PROGRAM_OF("'loads':[{'base':0,'width':160,'height':40,'pitch':256,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':12}]"),
         "out-of-bounds read-outside"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':32,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L1"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':60,'height':40,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "undefined L2"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':126,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L3"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':0,'pitch':128,'element_bytes':2,'tile_"
                    "width':16,"
                    "'tile_height':8}]"),
         "undefined L4"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':132,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L5"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':136,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L6"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':16777232,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8}]"),
         "undefined L7"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'x':1}]"),
         "undefined L8"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':3}]"),
         "undefined L9"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF("'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
                    "'tile_width':16,'tile_height':8,'y':2147483648}]"),
         "undefined fits"},
        {"'type':'f16','shape':[40,64],'tile':[8,16]",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':16,'tile_height':8},{'base':0,'width':128,'height':40,'pitch':128,"
             "'element_bytes':2,'tile_width':16,'tile_height':8,'at':[0,0]}]"),
         "crash nonsense"},
        {"'type':'f16','shape':[40,64],'tile':[2,2],'device':'bmg'",
         PROGRAM_OF(
             "'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,'tile_width'"
             ":2,"
             "'tile_height':1},{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
             "'tile_width':2,'tile_height':1,'y':1}]"),
         "unsupported uneven deal"},
    };
    CHECK_RULINGS("block", rulings);
}

/* The examples of SPV_INTEL_2d_block_io, with four lanes and 16-bit elements. */
static void lanes_receive_what_the_specification_shows(void **state) {
    (void)state;
    static const struct {
        enum dt_block_layout layout;
        int64_t height, width, lane, elements[2][2];
    } examples[] = {
        {DT_BLOCK_PLAIN, 2, 4, 1, {{0, 1}, {1, 1}}},
        {DT_BLOCK_PLAIN, 4, 2, 2, {{1, 0}, {3, 0}}},
        {DT_BLOCK_TRANSPOSE, 4, 2, 3, {{3, 0}, {3, 1}}},
        {DT_BLOCK_TRANSFORM, 2, 4, 2, {{0, 2}, {1, 2}}},
    };
    for (size_t i = 0; i < DT_COUNT(examples); i++) {
        const struct dt_block_load load = {.element_bytes = 2,
                                           .tile_width = examples[i].width,
                                           .tile_height = examples[i].height,
                                           .blocks = 1,
                                           .layout = examples[i].layout};
        assert_int_equal(dt_block_lane_bytes(&load, 4), 4);
        for (int64_t item = 0; item < 2; item++) {
            const struct dt_block_byte from = dt_block_deal(&load, 4, examples[i].lane, 2 * item);
            assert_int_equal(from.row, examples[i].elements[item][0]);
            assert_int_equal(from.byte, 2 * examples[i].elements[item][1]);
        }
    }
}

/* Triton loads 16 columns of f16 through pointers by raising their 32 bytes to a width of 64. */
static void a_narrow_tile_needs_its_width_raised(void **state) {
    (void)state;
    const char *narrow =
        "{'family':'block','type':'f16','shape':[8,16],'strides':[64,1],'tile':[8,16]}";
    const char *load =
        "{'program':{'loads':[{'base':0,'width':%d,'height':8,'pitch':128,'x':0,'y':0,"
        "'element_bytes':2,'tile_width':16,'tile_height':8}]}}";
    assert_int_equal(test_judge(narrow, dt_arena_printf(test_arena(), load, 64)).verdict.outcome,
                     DT_AGREE);
    assert_string_equal(test_judge(narrow, dt_arena_printf(test_arena(), load, 32)).verdict.cause,
                        "L2");
}

#define BATCH(index) \
    "'type':'f16','address':4096,'shape':[2,16,32],'tile':[8,16],'origin':[" #index ",0,0]"
#define BATCH_LOAD(keys)                                                                           \
    "'loads':[{'width':64,'height':16,'pitch':64,'element_bytes':2,'tile_width':16,'tile_height':" \
    "8," keys "}]"

static void a_batch_outside_the_shape_is_padding(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {BATCH(1), PROGRAM_OF(BATCH_LOAD("'base':5120")), "agree"},
        {BATCH(1), PROGRAM_OF(BATCH_LOAD("'base':5120,'off':true")), "wrong-value missing-data"},
        {BATCH(2), PROGRAM_OF(BATCH_LOAD("'base':6144")), "out-of-bounds read-outside"},
        {BATCH(-1), PROGRAM_OF(BATCH_LOAD("'base':3072")), "out-of-bounds read-outside"},
        {BATCH(2), PROGRAM_OF(BATCH_LOAD("'base':6144,'off':true")), "agree"},
        {BATCH(-1), PROGRAM_OF(BATCH_LOAD("'base':-3,'off':true")), "agree"},
        {BATCH(2), PROGRAM_OF(BATCH_LOAD("'base':6144,'y':16")), "agree"},
        {BATCH(2), PROGRAM_OF(BATCH_LOAD("'base':6144,'off':true,'blocks':3")), "undefined L9"},
        {BATCH(2) ",'padding':'nan'", PROGRAM_OF(BATCH_LOAD("'base':0,'off':true") ",'fill':'nan'"),
         "agree"},
        {BATCH(2), REFUSAL, MAY_REFUSE},
    };
    CHECK_RULINGS("block", rulings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_has_two_sides),
        cmocka_unit_test(past_bugs_are_told_from_right_programs),
        cmocka_unit_test(any_loads_of_the_right_bytes_agree),
        cmocka_unit_test(a_narrow_tile_needs_its_width_raised),
        cmocka_unit_test(wrong_programs_name_their_cause),
        cmocka_unit_test(lanes_receive_what_the_specification_shows),
        cmocka_unit_test(a_batch_outside_the_shape_is_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
