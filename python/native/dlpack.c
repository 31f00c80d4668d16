/* Makes and reads DLPack's capsules. The structs are the ABI of https://dmlc.github.io/dlpack, version 1.0. */
#include "native.h"

#define PLAIN_NAME "dltensor"
#define VERSIONED_NAME "dltensor_versioned"

enum {
    MAX_DIMENSIONS = 8
};

typedef struct tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in items; null: dense */
    uint64_t byte_offset;
} tensor;

typedef struct plain_tensor {
    tensor tensor;
    void *manager;
    void (*deleter)(struct plain_tensor *self);
} plain_tensor;

typedef struct versioned_tensor {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct versioned_tensor *self);
    uint64_t flags;
    tensor tensor;
} versioned_tensor;

/* The consumer gets one of the first two. */
typedef struct loan {
    plain_tensor plain;
    versioned_tensor versioned;
    int64_t shape[MAX_DIMENSIONS], strides[MAX_DIMENSIONS];
    PyObject *owner; /* of the memory */
} loan;

/* A consumer may call this from any thread, and after Python has ended. */
static void end_loan(loan *loan)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(loan->owner);
        PyGILState_Release(state);
    }
    free(loan);
}

static void delete_plain(plain_tensor *self)
{
    end_loan(self->manager);
}

static void delete_versioned(versioned_tensor *self)
{
    end_loan(self->manager);
}

/* A consumer renames the capsule when it takes over the loan. */
static void free_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, PLAIN_NAME)) delete_plain(PyCapsule_GetPointer(capsule, PLAIN_NAME));
    if (PyCapsule_IsValid(capsule, VERSIONED_NAME)) delete_versioned(PyCapsule_GetPointer(capsule, VERSIONED_NAME));
}

static PyObject *dlpack_lend(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *owner;
    PyObject *address;
    tensor lent = {.lanes = 1};
    span shape;
    int is_versioned;
    if (!PyArg_ParseTuple(arguments, "OO(ii)(bb)O&p", &owner, &address, &lent.device_type, &lent.device_id, &lent.code,
                          &lent.bits, as_span, &shape, &is_versioned))
        return NULL;
    if (shape.size > MAX_DIMENSIONS * sizeof(int64_t)) return PyErr_Format(PyExc_BufferError, "too many dimensions");
    lent.data = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred()) return NULL;
    loan *loan = malloc(sizeof *loan);
    if (!loan) return PyErr_NoMemory();

    lent.dimensions = (int32_t)(shape.size / sizeof(int64_t));
    lent.shape = loan->shape;
    lent.strides = loan->strides;
    for (int64_t i = lent.dimensions - 1, stride = 1; i >= 0; stride *= lent.shape[i--]) {
        lent.shape[i] = ((const int64_t *)shape.data)[i];
        lent.strides[i] = stride;
    }
    loan->plain = (plain_tensor){lent, loan, delete_plain};
    loan->versioned = (versioned_tensor){.major = 1, .manager = loan, .deleter = delete_versioned, .tensor = lent};
    loan->owner = Py_NewRef(owner);
    PyObject *capsule = is_versioned ? PyCapsule_New(&loan->versioned, VERSIONED_NAME, free_capsule)
                                     : PyCapsule_New(&loan->plain, PLAIN_NAME, free_capsule);
    if (!capsule) end_loan(loan);
    return capsule;
}

static PyObject *list_of(const int64_t *numbers, int32_t count)
{
    PyObject *list = PyList_New(0);
    for (int32_t i = 0; numbers && i < count; i++)
        list_append(&list, PyLong_FromLongLong(numbers[i]));
    return list;
}

/* It leaves the loan with the capsule, so the memory lasts as long as that. */
static PyObject *dlpack_read(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const plain_tensor *plain = PyCapsule_GetPointer(capsule, PLAIN_NAME);
    if (!plain) return NULL;
    const tensor *given = &plain->tensor;
    return Py_BuildValue("K(iii)NN", (unsigned long long)(uintptr_t)given->data + given->byte_offset, given->code,
                         given->bits, given->lanes, list_of(given->shape, given->dimensions),
                         list_of(given->strides, given->dimensions));
}

PyMethodDef dlpack_functions[] = {
    {"dlpack_lend", dlpack_lend, METH_VARARGS},
    {"dlpack_read", dlpack_read, METH_O},
    {0},
};
