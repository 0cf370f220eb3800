#include "tests/support/interpret.h"

#define CELL                             \
    "%one = arith.constant 1 : i8\n"     \
    "%two = arith.constant 2 : i8\n"     \
    "%m = memref.alloc() : memref<i8>\n" \
    "memref.store %one, %m[] : memref<i8>\n"

static void a_write_that_could_show_sharing_drops_the_input(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {CELL "%t = bufferization.to_tensor %m : memref<i8> to tensor<i8>\n"
              "%x = tensor.extract %t[] : tensor<i8>\n"
              "memref.store %two, %m[] : memref<i8>\n"
              "return %x, %m : i8, memref<i8>",
         "1; [2]"},
        {CELL "%t = bufferization.to_tensor %m : memref<i8> to tensor<i8>\n"
              "memref.store %two, %m[] : memref<i8>\n"
              "return %t : tensor<i8>",
         "open"},
        {CELL "%t = bufferization.to_tensor %m : memref<i8> to tensor<i8>\n"
              "memref.dealloc %m : memref<i8>\n"
              "return %t : tensor<i8>",
         "open"},
        {CELL "%t = bufferization.to_tensor %m restrict writable : memref<i8> to tensor<i8>\n"
              "return %t, %m : tensor<i8>, memref<i8>",
         "[1]; [unspecified]"},
        {CELL
         "%t = bufferization.to_tensor %m restrict writable : memref<i8> to tensor<i8>\n"
         "%u = tensor.insert %two into %t[] : tensor<i8>\n"
         "bufferization.materialize_in_destination %u in writable %m : (tensor<i8>, memref<i8>) "
         "-> ()\n"
         "return %m : memref<i8>",
         "[2]"},
        {CELL "%t = bufferization.alloc_tensor() : tensor<i8>\n"
              "%b = bufferization.to_buffer %t : tensor<i8> to memref<i8>\n"
              "memref.store %two, %b[] : memref<i8>\n"
              "return",
         "open"},
        {CELL "%c = bufferization.clone %m : memref<i8> to memref<i8>\n"
              "memref.dealloc %m : memref<i8>\n"
              "return %c : memref<i8>",
         "[1]"},
        {CELL "%c = bufferization.clone %m : memref<i8> to memref<i8>\n"
              "memref.store %two, %m[] : memref<i8>\n"
              "return",
         "undefined"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void dealloc_frees_once_what_is_not_retained(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {CELL "%true = arith.constant true\n"
              "%n = memref.alloc() : memref<i8>\n"
              "%o = memref.alloc() : memref<i8>\n"
              "%r:2 = bufferization.dealloc (%m, %n, %n : memref<i8>, memref<i8>, memref<i8>) if "
              "(%true, %true, %true) retain (%m, %o : memref<i8>, memref<i8>)\n"
              "return %r#0, %r#1, %m : i1, i1, memref<i8>",
         "1; 0; [1]"},
        {CELL "%true = arith.constant true\n"
              "bufferization.dealloc (%m : memref<i8>) if (%true)\n"
              "return %m : memref<i8>",
         "undefined"},
        {CELL "%false = arith.constant false\n"
              "bufferization.dealloc (%m : memref<i8>) if (%false)\n"
              "return %m : memref<i8>",
         "[1]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_could_show_sharing_drops_the_input),
        cmocka_unit_test(dealloc_frees_once_what_is_not_retained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
