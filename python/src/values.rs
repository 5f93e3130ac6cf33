//! Python's values as the engine's, and back.

use murmuration::session::Value;
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple},
};

/// Far deeper than any scenario, and it ends a dict that holds itself.
const DEEPEST: usize = 32;

/// `key` names the value in errors.
pub fn value(given: &Bound<'_, PyAny>, key: &str, depth: usize) -> PyResult<Value> {
    if depth > DEEPEST {
        return Err(PyValueError::new_err(format!("{key}: it is nested too deeply")));
    }
    let within =
        |part: &dyn std::fmt::Display, item: &Bound<'_, PyAny>| value(item, &format!("{key}.{part}"), depth + 1);
    Ok(if given.is_instance_of::<PyBool>() {
        Value::Boolean(given.extract()?)
    } else if given.is_instance_of::<PyInt>() {
        Value::Integer(given.extract().map_err(|_| PyValueError::new_err(format!("{key}: {given} is too large")))?)
    } else if given.is_instance_of::<PyFloat>() {
        Value::Float(given.extract()?)
    } else if given.is_instance_of::<PyString>() {
        Value::String(given.extract()?)
    } else if let Ok(mapping) = given.cast::<PyMapping>() {
        let entry = |pair: Bound<'_, PyAny>| {
            let (name, item): (Bound<'_, PyAny>, Bound<'_, PyAny>) = pair.extract()?;
            Ok((name.to_string(), within(&name, &item)?))
        };
        Value::Table(mapping.items()?.iter().map(entry).collect::<PyResult<_>>()?)
    } else if given.hasattr("tolist")? {
        // NumPy's arrays and numbers, and pandas' series.
        value(&given.call_method0("tolist")?, key, depth + 1)?
    } else if given.hasattr("__fspath__")? {
        value(&given.call_method0("__fspath__")?, key, depth + 1)?
    } else if given.is_instance_of::<PyList>()
        || given.is_instance_of::<PyTuple>()
        || given.get_type().name()? == "range"
    {
        let items = given.try_iter()?.enumerate().map(|(index, item)| within(&index, &item?));
        Value::Array(items.collect::<PyResult<_>>()?)
    } else {
        let kind = given.get_type().name()?;
        return Err(PyTypeError::new_err(format!("{key}: expected a number, text, a list or a dict, found {kind}")));
    })
}

pub fn to_python(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::Boolean(flag) => flag.into_bound_py_any(py),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Datetime(date) => date.to_string().into_bound_py_any(py),
        Value::Array(items) => {
            items.into_iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Table(table) => {
            let dict = PyDict::new(py);
            table.into_iter().try_for_each(|(name, item)| dict.set_item(name, to_python(py, item)?))?;
            Ok(dict.into_any())
        }
    }
}
