function varargout = cd(varargin)
  [varargout{1:nargout}] = pyml_file_call('cd', varargin);
  pyml_driver_path('arrange');
end
