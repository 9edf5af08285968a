function [files, names] = pyml_loaded_files()
  % The files of the functions that Octave holds, and the names that it has been asked for.
  table = __dump_symtab_info__().function_info;
  names = fieldnames(table);
  entries = [struct2cell(table){:}];
  held = {entries.function_on_path};
  groups = [{entries.private_functions}, {entries.class_methods}, {entries.class_constructors}];
  for group = groups(cellfun('isclass', groups, 'struct'))
    held = [held, struct2cell(group{1})'];
  end
  files = {};
  for entry = held(~cellfun(@(one) isfield(one, 'dims'), held))
    one = entry{1};
    if isfield(one, 'user_code')
      one = one.user_code;
    end
    if isfield(one, 'm_file_name')
      files{end + 1} = one.m_file_name;
    end
  end
end
