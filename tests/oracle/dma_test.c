#include "oracle/compare.h"
#include "oracle/machine/dma.h"
#include "tests/oracle/rulings.h"

/* From the tests of nod-ai/iree-amd-aie a1460a8c; the last from Xilinx/mlir-aie 0429335f. */
static void words_of_upstream_compilers_agree(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i8','elements':3416,'dims':[[61,56],[56,1]],'pads':[[2,1],[4,4]],'next_bd':0,"
         "'locks':[1,-1,0,1]",
         PROGRAM_OF(
             "'descriptors':[['0x400','0x40a0000','0x1c0000','0x107a000d','0x0','0x820000','0x0',"
             "'0x8140ff41']]"),
         "agree"},
        {"'type':'i8','elements':8,'dims':[[8,1]],'pads':[[4,4]],'next_bd':1,'locks':[1,-1,0,1]",
         PROGRAM_OF("'descriptors':[['0x4','0x41a0000','0x40000','0x0','0x0','0x20000','0x0','"
                    "0x8140ff41']]"),
         "agree"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,'locks':[1,-1,0,1]",
         PROGRAM_OF("'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0','"
                    "0x8140ff41']]"),
         "agree"},
        {"'type':'i32','elements':13,'address':64,'dims':[[13,1]],'pads':[[2,1]],'locks':[1,-1,0,"
         "1]",
         PROGRAM_OF("'descriptors':[['0x10','0x8020010','0x1a0000','0x0','0x0','0x20000','0x0','"
                    "0x8140ff41']]"),
         "agree"},
        {"'type':'i16','elements':4096,'next_bd':0,'locks':[1,-1,0,1]",
         PROGRAM_OF(
             "'descriptors':[['0x800','0xa0000','0x0','0x0','0x0','0x0','0x0','0x8140ff41']]"),
         "agree"},
        {"'type':'i16','elements':4096,'dims':[[8,8],[64,64],[8,1]],'next_bd':1,'locks':[0,-1,1,1]",
         PROGRAM_OF(
             "'descriptors':[['0x800','0x1a0000','0x80000','0x80001f','0x100003','0x0','0x0',"
             "'0x8141ff40']]"),
         "agree"},
        {"'type':'i32','elements':4096,'tile_kind':'core','address':17408,'dims':[[64,4],[16,256],"
         "[4,1]],'next_bd':2,'locks':[0,-1,1,1]",
         PROGRAM_OF(
             "'descriptors':[['0x4401000','0x0','0x1fe000','0x2008003','0x0','0x16043fe0']]"),
         "agree"},
        {"'type':'i32','elements':8192,'address':32768,'dims':[[8,1024],[8,4],[32,32],[4,1]],"
         "'next_bd':6,'locks':[4,-1,5,1]",
         PROGRAM_OF(
             "'descriptors':[['0x2000','0x6a2000','0x80000','0x40001f','0x100003','0x3ff','0x0',"
             "'0x8145ff44']]"),
         "agree"},
        {"'type':'i32','elements':4096,'address':131072,'offset':32,'dims':[[32,128],[32,1]],"
         "'next_bd':26,'locks':[9,-1,8,1]",
         PROGRAM_OF("'descriptors':[['0x400','0x1aa8020','0x400000','0x40007f','0x0','0x0','0x0',"
                    "'0x8148ff49']]"),
         "agree"},
        {"'type':'i16','elements':16384,'tile_kind':'shim','dims':[[4,64],[64,256],[64,1]]",
         PROGRAM_OF("'descriptors':[['0x2000','0x0','0x0','0x2000000','0x8400007f','0x1f','0x0','"
                    "0x2000000']]"),
         "agree"},
    };
    CHECK_RULINGS("dma", rulings);
}

/* As Xilinx/aie-rt wrote them. */
static void words_of_the_driver_agree(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i32','elements':6,'dims':[[2,4],[2,1]],'pads':[[1,0],[1,1]]",
         PROGRAM_OF("'descriptors':[['0xc','0x4020000','0x40000','0x8040003','0x0','0x20000','0x0',"
                    "'0x80000000']]"),
         "agree"},
        {"'type':'i32','elements':65,'address':4096,'dims':[[2,40],[3,10],[5,1]],'pads':[[5,6],[3,"
         "4],[1,2]]",
         PROGRAM_OF(
             "'descriptors':[['0x410','0x4020400','0xa0000','0x18060009','0x28040027','0x62040000',"
             "'0x0','0x80000000']]"),
         "agree"},
        {"'type':'i32','elements':2,'dims':[[1,2],[1,2],[1,1]],'pads':[[15,15],[31,31],[63,2]]",
         PROGRAM_OF("'descriptors':[['0x1f782','0xfc020000','0x20000','0xf8020001','0x78020001','"
                    "0xff840000',"
                    "'0x0','0x80000000']]"),
         "agree"},
        {"'type':'i8','elements':52,'address':256,'offset':8,'dims':[[3,16],[12,1]],'pads':[[0,0],"
         "[252,252]]",
         PROGRAM_OF(
             "'descriptors':[['0x183','0xfc020042','0x60000','0x60003','0x0','0x7e0000','0x0',"
             "'0x80000000']]"),
         "agree"},
        {"'type':'i16','elements':2408,'address':65536,'offset':2,'dims':[[3,1024],[2,256],[4,32],"
         "[6,1]],'pads':[[0,0],[1,0],[0,2],[2,4]],'next_bd':47,'locks':[63,-2,5,3]",
         PROGRAM_OF("'descriptors':[['0x144','0x6fa4001','0x60000','0x8000f','0x804007f','"
                    "0x10401ff','0x0',"
                    "'0x8345fe7f']]"),
         "agree"},
        {"'type':'i32','elements':131072,'dims':[[1,131072],[1023,100],[3,7]]",
         PROGRAM_OF("'descriptors':[['0xbfd','0x20000','0x60006','0x7fe0063','0x3ffff','0x0','0x0',"
                    "'0x80000000']]"),
         "agree"},
        {"'type':'i64','elements':32000,'address':8,'dims':[[3,5],[2,1]],'pads':[[2,0],[1,3]],"
         "'packet':[19,5],'iteration':[64,1000,7],'out_of_order_id':42,'tlast_suppress':true",
         PROGRAM_OF(
             "'descriptors':[['0xd9d4003c','0x8020002','0x80080000','0x10060009','0x0','0xc0000',"
             "'0x3fe03e7','0x80000000']]"),
         "agree"},
        {"'type':'i32','elements':1052667,'address':20016819159840,'dims':[[2,1048576],[1023,4],"
         "[3,1]],'next_bd':15,'tile_kind':'shim'",
         PROGRAM_OF("'descriptors':[['0x17fa','0x87654320','0x1234','0x300000','0xbff00003','"
                    "0xfffff','0x0',"
                    "'0x7e000000']]"),
         "agree"},
    };
    CHECK_RULINGS("dma", rulings);
}

static void each_limit_has_two_sides(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i8','elements':16384,'len':6", REFUSAL, "refused L1"},
        {"'type':'i8','elements':16384,'len':8", REFUSAL, LEGAL},
        {"'type':'i16','elements':16384,'offset':1,'len':2", REFUSAL, "refused L2"},
        {"'type':'i16','elements':16384,'offset':2,'len':2", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[1,1],[1,1],[1,1],[1,1],[1,1]]", REFUSAL,
         "refused L3"},
        {"'type':'i32','elements':16384,'dims':[[1,1],[1,1],[1,1],[1,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'tile_kind':'core','dims':[[1,1],[1,1],[1,1],[1,1]]",
         REFUSAL, "refused L3"},
        {"'type':'i32','elements':16384,'dims':[[2,0],[4,1]]", REFUSAL, "refused L4"},
        {"'type':'i32','elements':16384,'dims':[[0,1]]", REFUSAL, "refused L4"},
        {"'type':'i16','elements':16384,'dims':[[2,2]]", REFUSAL, "refused L5"},
        {"'type':'i32','elements':16384,'dims':[[2,2]]", REFUSAL, LEGAL},
        {"'type':'i8','elements':16384,'dims':[[2,8],[6,1]]", REFUSAL, "refused L6"},
        {"'type':'i8','elements':16384,'dims':[[2,1],[4,1]]", REFUSAL, "refused L7"},
        {"'type':'i8','elements':16384,'dims':[[2,4],[4,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[600,8],[4,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[1023,8],[4,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[1024,8],[4,1]]", REFUSAL, "refused L8"},
        {"'type':'i64','elements':16384,'dims':[[2,1024],[512,1]]", REFUSAL, "refused L8"},
        {"'type':'i64','elements':16384,'dims':[[2,1024],[511,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':131072,'dims':[[1536,64],[32,1]]", REFUSAL, "refused L8"},
        {"'type':'i32','elements':131072,'dims':[[2,49152],[768,64],[32,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[1,131072],[4,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[1,131073],[4,1]]", REFUSAL, "refused L9"},
        {"'type':'i32','elements':16384,'tile_kind':'core','len':16383", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'tile_kind':'core','len':16384", REFUSAL, "refused L10"},
        {"'type':'i32','elements':1099511627776,'tile_kind':'shim'", REFUSAL, "refused L10"},
        {"'type':'i32','elements':6,'dims':[[2,4],[2,1]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':5,'dims':[[2,4],[2,1]]", REFUSAL, "refused L11"},
        {"'type':'i32','elements':12,'len':4,'iteration':[3,4,0]", REFUSAL, LEGAL},
        {"'type':'i32','elements':11,'len':4,'iteration':[3,4,0]", REFUSAL, "refused L11"},
        {"'type':'i32','elements':131073,'len':4", REFUSAL, "refused L11"},
        {"'type':'i32','elements':16384,'len':4,'pads':[[0,0]]", REFUSAL, "refused L12"},
        {"'type':'i32','elements':16384,'tile_kind':'core','dims':[[4,1]],'pads':[[1,0]]", REFUSAL,
         "refused L13"},
        {"'type':'i32','elements':16384,'direction':'s2mm','dims':[[4,1]],'pads':[[1,0]]", REFUSAL,
         "refused L14"},
        {"'type':'i32','elements':16384,'direction':'s2mm','dims':[[4,1]],'pads':[[0,0]]", REFUSAL,
         LEGAL},
        {"'type':'i8','elements':16384,'dims':[[4,1]],'pads':[[2,2]]", REFUSAL, "refused L15"},
        {"'type':'i16','elements':16384,'dims':[[4,1]],'pads':[[3,2]]", REFUSAL, "refused L1"},
        {"'type':'i16','elements':16384,'dims':[[4,1]],'pads':[[3,3]]", REFUSAL, "refused L15"},
        {"'type':'i32','elements':16384,'dims':[[4,1]],'pads':[[63,63]]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'dims':[[4,1]],'pads':[[64,0]]", REFUSAL, "refused L16"},
        {"'type':'i8','elements':16384,'dims':[[4,1]],'pads':[[260,0]]", REFUSAL, "refused L16"},
        {"'type':'i64','elements':16384,'dims':[[2,1]],'pads':[[128,0]]", REFUSAL, "refused L16"},
        {"'type':'i32','elements':16384,'len':4,'dims':[[2,128]],'pads':[[2,1]]", REFUSAL,
         "refused L17"},
        {"'type':'i32','elements':16384,'len':4,'next_bd':47", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'len':4,'next_bd':48", REFUSAL, "refused L18"},
        {"'type':'i32','elements':16384,'len':4,'packet':[32,0]", REFUSAL, "refused L18"},
        {"'type':'i32','elements':16384,'len':0,'packet':[31,7]", REFUSAL, "refused L18"},
        {"'type':'i32','elements':16384,'len':4,'locks':[63,-64,63,63]", REFUSAL, LEGAL},
        {"'type':'i32','elements':16384,'len':4,'locks':[64,0,0,0]", REFUSAL, "refused L19"},
        {"'type':'i32','elements':16384,'len':4,'locks':[0,0,0,64]", REFUSAL, "refused L19"},
        {"'type':'i32','elements':16384,'len':4,'iteration':[2,1,2]", REFUSAL, "refused L19"},
        {"'type':'i32','elements':16384,'len':4,'pad_value':7", REFUSAL, "refused L20"},
        {"'type':'i32','elements':16384,'len':4,'device':'npu2','pad_value':7", REFUSAL, LEGAL},
    };
    CHECK_RULINGS("dma", rulings);
}

static void past_bugs_are_told_from_right_programs(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i8','elements':16384,'dims':[[4,1]],'pads':[[2,2]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':2,'D0_WRAP':1}]"),
         "accepted-illegal L15"},
        {"'type':'i8','elements':16384,'dims':[[2,8],[6,1]]",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':3,'D0_WRAP':1,'D1_WRAP':2,'D1_STEP':1}]"),
         "accepted-illegal L6"},
        {"'type':'i32','elements':16384,'dims':[[4,1]],'pads':[[256,0]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':260,'D0_WRAP':4}]"),
         "accepted-illegal L16"},
        {"'type':'i32','elements':16384,'tile_kind':'core','dims':[[2,512],[256,1]]",
         PROGRAM_OF("'descriptors':[['0x200','0x0','0x3fe000','0x400000','0x0','0x2000000']]"),
         "accepted-illegal L8"},
        {"'type':'i32','elements':16384,'dims':[[4,1]],'pads':[[64,0]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':68,'D0_WRAP':4}]"),
         "accepted-illegal L16"},
        {"'type':'i32','elements':16384,'tile_kind':'core'",
         PROGRAM_OF("'descriptors':[['0x0','0x0','0x0','0x0','0x0','0x2000000']]"),
         "accepted-illegal L10"},
        {"'type':'i32','elements':16384,'dims':[[2,32],[2,16],[2,8],[8,1]],'pads':[[1,0],[0,0],[0,"
         "0],[0,0]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':96,'D0_WRAP':8,'D1_WRAP':2,'D1_STEP':7,"
                    "'D2_WRAP':2,'D2_STEP':15,'D3_STEP':31}]"),
         "accepted-illegal L16"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,'locks':[1,-1,0,"
         "1],'pad_value':7",
         PROGRAM_OF("'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0','"
                    "0x8140ff41']]"),
         "accepted-illegal L20"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,'locks':[1,-1,0,"
         "1],'pad_value':7,'device':'npu2'",
         PROGRAM_OF("'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0','"
                    "0x8140ff41']]"),
         "wrong-value missing-data"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,'locks':[1,-1,0,"
         "1],'pad_value':7,'device':'npu2'",
         PROGRAM_OF("'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0',"
                    "'0x8140ff41']],'pad_value':7"),
         "agree"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,'locks':[1,-1,0,"
         "1],'pad_value':7,'device':'npu2'",
         PROGRAM_OF("'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0',"
                    "'0x8140ff41']],'pad_value':6"),
         "wrong-value pad value"},
        {"'type':'i32','elements':131072,'dims':[[1536,64],[32,1]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':49152,'D0_WRAP':32,'D1_WRAP':512,'D1_"
                    "STEP':63}]"),
         "accepted-illegal L8"},
        {"'type':'i32','elements':16384,'dims':[[2,0],[4,1]]",
         PROGRAM_OF("'descriptors':[['0x8','0x20000','0x80000','0x5ffff','0x0','0x0','0x0','"
                    "0x80000000']]"),
         "accepted-illegal L4"},
        {"'type':'i32','elements':16384,'len':8,'dims':[[2,4],[2,1]]",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':8,'D0_WRAP':2,'D1_WRAP':2,'D1_STEP':3}]"),
         "accepted-illegal L17"},
        {"'type':'i32','elements':3,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}]"), "accepted-illegal L11"},
        {"'type':'i32','elements':16384,'direction':'s2mm','dims':[[4,1]],'pads':[[1,0]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':5,'D0_WRAP':4,'D0_BEFORE':1}]"),
         "accepted-illegal L14"},
    };
    CHECK_RULINGS("dma", rulings);
}

static void other_encodings_agree(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i32','elements':131072,'dims':[[1536,64],[32,1]]",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':49152,'D0_WRAP':32,'D1_WRAP':768,'D1_STEP':63,"
             "'D2_STEP':49151}]"),
         "agree"},
        {"'type':'i32','elements':8,'locks':[1,-1,0,1],'next_bd':3",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':4,'ACQ_EN':1,'ACQ_ID':65,'ACQ_VALUE':-1},"
             "{'BASE':131076,'LENGTH':4,'REL_ID':64,'REL_VALUE':1,'USE_NEXT':1,'NEXT':3}]"),
         "agree"},
        {"'type':'i32','elements':16384,'dims':[[3,0],[4,1]]",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}],'repeat':3"), "agree"},
        {"'type':'i32','elements':16384,'dims':[[3,100],[4,1]]",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':4,'ITER_WRAP':2,'ITER_STEP':99}],'repeat':3"),
         "agree"},
        {"'type':'i32','elements':16384,'tile_kind':'shim','address':1099511627776,'len':4",
         PROGRAM_OF("'descriptors':[{'LENGTH':4,'BURST':1,'AXCACHE':2}],'patch':1099511627776"),
         "agree"},
        {"'type':'i32','elements':16384,'tile_kind':'shim','address':1099511627776,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':274877906944,'LENGTH':4}]"), "agree"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF(
             "'descriptors':[{'BASE':131072,'LENGTH':4,'NEXT':9,'PKT_ID':3,'REL_ID':7,'ACQ_ID':7,"
             "'ITER_STEP':5,'D1_STEP':9}]"),
         "agree"},
        {"'type':'i32','elements':8,'len':4,'direction':'s2mm'",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_BEFORE':1}]"), "agree"},
    };
    CHECK_RULINGS("dma", rulings);
}

static void wrong_programs_name_their_cause(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131073,'LENGTH':4}]"), "wrong-value wrong-data"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':3}]"), "wrong-value missing-data"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':5}]"), "wrong-value stream length"},
        {"'type':'i32','elements':8,'len':4", PROGRAM_OF("'descriptors':[{'BASE':0,'LENGTH':4}]"),
         "out-of-bounds read-outside"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'ACQ_EN':1}]"),
         "wrong-value acquired lock"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'REL_VALUE':1}]"),
         "wrong-value released lock"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'PKT_EN':1}]"), "wrong-value packet"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'ITER_WRAP':1}]"),
         "wrong-value iteration"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'USE_NEXT':1}]"),
         "wrong-value next descriptor"},
        {"'type':'i32','elements':8,'len':4,'out_of_order_id':2",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}]"), "wrong-value out-of-order id"},
        {"'type':'i32','elements':8,'len':4,'tlast_suppress':true",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}]"), "wrong-value TLAST_SUPPRESS"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'VALID':0}]"), "undefined valid"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_WRAP':1024}]"), "undefined fits"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF(
             "'descriptors':[['0x4','0x20000','0x8000000','0x0','0x0','0x0','0x0','0x80000000']]"),
         "undefined reserved"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_AFTER':1}]"),
         "undefined unreached-pad"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}],'patch':2"), "undefined L2"},
        {"'type':'i32','elements':8,'len':4,'device':{'mem':{'max_wrap':3}}",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_WRAP':4}]"), "undefined L8"},
        {"'type':'i32','elements':8,'len':4,'device':{'mem':{'max_step':1}}",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_WRAP':4,'D1_STEP':1}]"),
         "undefined L9"},
        {"'type':'i32','elements':8,'len':4,'device':{'mem':{'max_length':4}}",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':5}]"), "undefined L10"},
        {"'type':'i32','elements':8,'len':4,'device':{'max_pad_d0':0}",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_WRAP':4,'D0_AFTER':1}]"),
         "undefined L16"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'USE_NEXT':1,'NEXT':48}]"),
         "undefined L18"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'ACQ_EN':1,'ACQ_ID':192}]"),
         "undefined L19"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'ITER_CURRENT':1}]"),
         "undefined L19"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4}],'pad_value':1"), "undefined L20"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'COMPRESS':1}]"),
         "unsupported compression"},
        {"'type':'i32','elements':1073741824,'tile_kind':'shim'",
         PROGRAM_OF("'descriptors':[{'LENGTH':1073741824}]"), "unsupported too many elements"},
        {"'type':'i32','elements':8,'len':4",
         PROGRAM_OF("'descriptors':[{'BASE':131072,'LENGTH':4,'D0_WARP':1}]"), "crash nonsense"},
        {"'type':'i32','elements':8,'len':4", PROGRAM_OF("'descriptors':[['0x4','0x20000']]"),
         "crash nonsense"},
    };
    CHECK_RULINGS("dma", rulings);
}

static const struct dt_runs *stream_of(const char *asked, const char *answer) {
    const struct dt_trial trial = test_judge(asked, answer);
    assert_int_equal(trial.verdict.outcome, DT_AGREE);
    return &trial.comparison->actual;
}

static void streams_are_those_that_devices_gave(void **state) {
    (void)state;
    const struct dt_runs *stream = stream_of(
        "{'family':'dma','type':'i8','elements':3416,'dims':[[61,56],[56,1]],'pads':[[2,1],[4,"
        "4]],'next_bd':0,'locks':[1,-1,0,1]}",
        "{'program':{'descriptors':[['0x400','0x40a0000','0x1c0000','0x107a000d','0x0',"
        "'0x820000','0x0','0x8140ff41']]}}");
    for (int64_t row = 0; row < 64; row++)
        for (int64_t column = 0; column < 64; column++) {
            const bool is_zero = row < 2 || row == 63 || column < 4 || column >= 60;
            assert_int_equal(dt_runs_source(stream, 64 * row + column),
                             is_zero ? DT_SOURCE_ZERO : 56 * (row - 2) + column - 4);
        }

    stream = stream_of(
        "{'family':'dma','type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'next_bd':1,"
        "'locks':[1,-1,0,1]}",
        "{'program':{'descriptors':[['0x10','0x81a0000','0x1a0000','0x0','0x0','0x20000','0x0',"
        "'0x8140ff41']]}}");
    for (int64_t word = 0; word < 16; word++)
        assert_int_equal(dt_runs_source(stream, 4 * word),
                         word < 2 || word == 15 ? DT_SOURCE_ZERO : 4 * (word - 2));

    stream = stream_of(
        "{'family':'dma','type':'i32','elements':16384,'tile_kind':'core','dims':[[2,1],[8,1],[8,"
        "8]]}",
        "{'program':{'descriptors':[{'LENGTH':128,'D0_WRAP':8,'D0_STEP':7,'D1_WRAP':8}]}}");
    for (int64_t word = 0; word < 128; word++)
        assert_int_equal(dt_runs_source(stream, 4 * word),
                         4 * (word / 64 + word / 8 % 8 + word % 8 * 8));
}

static void a_descriptor_decodes_and_runs_alone(void **state) {
    (void)state;
    const struct dt_descriptor words = {
        .word_count = 8, .words = {8, 0x20000, 0x40000, 0x40003, 0, 0, 0, 0x80000000}};
    struct dt_bd bd;
    struct dt_error error;
    assert_int_equal(dt_bd_decode(DT_DMA_MEM, &words, &bd, &error), DT_BD_DECODED);
    struct dt_bd_entry entries[DT_BD_FIELD_COUNT];
    assert_int_equal(dt_bd_describe(DT_DMA_MEM, &bd, entries), 32);
    assert_string_equal(entries[2].name, "LENGTH");
    assert_int_equal(entries[2].value, 8);
    assert_string_equal(entries[2].unit, "words");

    const struct dt_dma_channel channel = {dt_dma_family.devices, DT_DMA_MEM, DT_DMA_MM2S};
    struct dt_runs stream = {.arena = test_arena()};
    dt_dma_run(&channel, &(struct dt_dma_task){.bds = &bd, .count = 1, .repeat = 1}, 99, 99,
               &stream);
    static const int64_t read[] = {0, 1, 4, 5, 1, 2, 5, 6};
    for (int64_t word = 0; word < 8; word++)
        assert_int_equal(dt_runs_source(&stream, 4 * word), 4 * read[word]);
}

static void a_waiver_lets_the_stream_pass_its_pattern(void **state) {
    (void)state;
    const struct dt_case *any =
        test_case("{'family':'dma','type':'i32','elements':16384,'len':8,'dims':[[2,4],[2,1]]}");
    const struct dt_answer answer = test_answer(
        any, "{'program':{'descriptors':[{'BASE':131072,'LENGTH':8,'D0_WRAP':2,'D1_WRAP':2,"
             "'D1_STEP':3}]}}");
    struct dt_terms terms = {0};
    struct dt_error error;
    assert_true(dt_waive(&terms, "dma.L17", &error));
    const struct dt_verdict verdict = dt_judge(any, &answer, &terms, test_arena()).verdict;
    assert_int_equal(verdict.outcome, DT_AGREE);
    assert_string_equal(verdict.waived->id, "L17");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_of_upstream_compilers_agree),
        cmocka_unit_test(words_of_the_driver_agree),
        cmocka_unit_test(each_limit_has_two_sides),
        cmocka_unit_test(past_bugs_are_told_from_right_programs),
        cmocka_unit_test(other_encodings_agree),
        cmocka_unit_test(wrong_programs_name_their_cause),
        cmocka_unit_test(streams_are_those_that_devices_gave),
        cmocka_unit_test(a_descriptor_decodes_and_runs_alone),
        cmocka_unit_test(a_waiver_lets_the_stream_pass_its_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
