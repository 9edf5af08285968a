function values = pyml_observed(values)
  % Results as they are compared: each handle by its values, each object by its properties.
  if ~pyml_is_plain(values)
    values = pyml_packed(values, true, {});
  end
end
