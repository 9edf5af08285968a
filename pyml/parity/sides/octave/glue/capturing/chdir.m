function varargout = chdir(varargin)
  [varargout{1:nargout}] = pyml_file_call('chdir', varargin);
  pyml_driver_path('arrange');
end
